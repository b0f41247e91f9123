package dev.tarn.engine.input;

import java.util.Locale;
import java.util.Optional;

/** The kinds of file that rows come from and go to. */
public enum FileFormat {
  CSV,
  TSV,
  JSON,
  JSONL,
  PARQUET,
  ARROW,
  XLSX;

  private static final String GZIP = ".gz";

  /** The format that a file's name promises, whether or not it ends in {@code .gz}. */
  public static Optional<FileFormat> ofName(String name) {
    String plain = isGzipped(name) ? name.substring(0, name.length() - GZIP.length()) : name;
    return Optional.ofNullable(
        switch (plain.substring(Math.max(0, plain.lastIndexOf('.'))).toLowerCase(Locale.ROOT)) {
          case ".csv" -> CSV;
          case ".tsv", ".tab" -> TSV;
          case ".json" -> JSON;
          case ".jsonl", ".ndjson" -> JSONL;
          case ".parquet", ".parq" -> PARQUET;
          case ".arrow", ".arrows", ".feather", ".ipc" -> ARROW;
          case ".xlsx", ".xlsm" -> XLSX;
          default -> null;
        });
  }

  public static boolean isGzipped(String name) {
    return name.toLowerCase(Locale.ROOT).endsWith(GZIP);
  }
}
