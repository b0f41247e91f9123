package dev.tarn.cli.command;

import static java.util.Objects.requireNonNull;

import dev.tarn.api.error.InvalidArgumentException;
import dev.tarn.cli.console.UsageException;
import dev.tarn.engine.input.FileFormat;
import dev.tarn.engine.input.InputOptions;
import dev.tarn.engine.value.DateOrder;
import dev.tarn.engine.value.DecimalMark;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/**
 * The flags that say how a file is written. The fields only declare them: {@link InputOptions}
 * reads their values.
 */
final class InputFlags {
  @Option(
      names = "--from_format",
      paramLabel = "KIND",
      description = "One of ${COMPLETION-CANDIDATES}. Default: by name and content.")
  @Nullable FileFormat fromFormat;

  @Option(
      names = "--sheet",
      paramLabel = "NAME",
      description = "The name or number of a workbook's sheet, if it has several.")
  @Nullable String sheet;

  @Option(
      names = "--encoding",
      paramLabel = "NAME",
      description = "Such as windows-1252. Default: UTF-8, or what a byte-order mark says.")
  @Nullable String encoding;

  @Option(
      names = "--delimiter",
      paramLabel = "CHAR",
      description = "What separates fields: a character, or 'tab'. , ; | and tabs need no flag.")
  @Nullable String delimiter;

  @Option(names = "--no_quotes", description = "A \" is an ordinary character, and quotes nothing.")
  boolean noQuotes;

  @Option(
      names = "--escape",
      paramLabel = "CHAR",
      description = "'\\' if a backslash escapes quotes, as Spark and MySQL write them.")
  @Nullable String escape;

  @Option(
      names = "--header_line",
      paramLabel = "N",
      description = "The line with the column names, or 0 if there is none.")
  @Nullable String headerLine;

  @Option(
      names = "--skip_lines",
      paramLabel = "N[,N...]",
      description = "Lines that are no data, such as units or totals.")
  @Nullable List<String> skipLines;

  @Option(names = "--keep_empty_rows", description = "Load a row of empty fields as nulls.")
  boolean keepEmptyRows;

  @Option(
      names = "--keep_doubtful_rows",
      description = "Load a row that looks like totals, units or the header as data.")
  boolean keepDoubtfulRows;

  @Option(
      names = "--pad_short_rows",
      description = "Fill a row that has too few fields with nulls.")
  boolean padShortRows;

  @Option(names = "--trim", description = "Drop the spaces around text.")
  boolean trim;

  @Option(
      names = "--null",
      paramLabel = "TEXT",
      description = "A text that means null, such as n/a. May be repeated.")
  @Nullable List<String> nulls;

  @Option(
      names = "--decimal",
      paramLabel = "MARK",
      description = "POINT if 1,234 is over a thousand, or COMMA if 1.234 is.")
  @Nullable DecimalMark decimal;

  @Option(
      names = "--date_order",
      paramLabel = "ORDER",
      description = "One of ${COMPLETION-CANDIDATES}, for dates such as 03/04/2030.")
  @Nullable DateOrder dateOrder;

  @Option(
      names = "--base_year",
      paramLabel = "YEAR",
      description = "A year of two digits is one of the hundred from this one.")
  @Nullable String baseYear;

  @Option(names = "--ignore_unknown", description = "Leave out fields that the table lacks.")
  boolean ignoreUnknown;

  @Spec private @Nullable CommandSpec spec;

  /** The options for the input {@code from}, which is null if the command has none. */
  InputOptions of(@Nullable String from) {
    InputOptions options = new InputOptions();
    for (OptionSpec option : requireNonNull(spec, "The flags were not parsed").options()) {
      for (String value : option.stringValues()) {
        if (from == null) {
          throw new UsageException(
              option.longestName() + " says how to read a file, so it needs --from.");
        }
        try {
          options.set(option.longestName().substring("--".length()), value);
        } catch (InvalidArgumentException e) {
          throw new UsageException(String.valueOf(e.getMessage()));
        }
      }
    }
    return options;
  }
}
