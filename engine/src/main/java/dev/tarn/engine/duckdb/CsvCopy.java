package dev.tarn.engine.duckdb;

import dev.tarn.api.type.Type;
import dev.tarn.engine.output.CsvRows;
import dev.tarn.engine.progress.Progress;
import java.nio.file.Path;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.StringJoiner;

/** Writes a relation to delimited text, as a {@link CsvRows} would. */
public final class CsvCopy {
  private static final Set<Type.Kind> TEXT =
      EnumSet.of(Type.Kind.STRING, Type.Kind.CHAR, Type.Kind.VARCHAR, Type.Kind.BINARY);

  private CsvCopy() {}

  /** Gives the number of rows. The formulas among them are added to the count of {@code csv}. */
  public static long toFile(
      DuckDb database, Relation rows, CsvRows csv, Path file, boolean gzipped, Progress progress)
      throws Declined {
    Sql.requireDistinct(rows.columns());
    Counter formulas = database.newCounter();
    List<String> header = csv.headerFields();
    StringJoiner values = new StringJoiner(", ");
    for (int i = 0; i < header.size(); i++) {
      Type type = rows.columns().get(i).type();
      String text = TextValues.of(Sql.column(i), type);
      values.add(
          (TEXT.contains(type.kind()) ? field(text, csv, formulas) : text)
              + " AS "
              + Sql.name(header.get(i)));
    }
    String copy =
        "COPY (SELECT %s FROM (%s)) TO %s (FORMAT csv, HEADER, DELIMITER %s, QUOTE '', ESCAPE '', RETURN_FILES, COMPRESSION %s)"
            .formatted(
                values,
                rows.sql(),
                Sql.literal(file),
                Sql.literal(csv.delimiter()),
                gzipped ? "gzip" : "none");
    long count = database.run(copy, progress, result -> result.getLong(1)).get(0);
    csv.countFormulas(formulas.total());
    return count;
  }

  /** Few texts need anything done, and one match tells which. */
  private static String field(String text, CsvRows csv, Counter formulas) {
    String needsQuotes =
        "[\"\\n\\r\\x{feff}%1$s]|^$|^[\\x00-#%2$s]|[\\x00- %2$s]$"
            .formatted(csv.separators(), Sql.WHITESPACE);
    String formula = "^[%s]*[=+\\-@]".formatted(Sql.WHITESPACE);
    String guarded = csv.isGuarded() ? "(%s || %s)".formatted(Sql.literal("'"), text) : text;
    return "CASE WHEN NOT %s THEN %s WHEN %s THEN %s ELSE %s END"
        .formatted(
            contains(text, needsQuotes + "|" + formula),
            text,
            contains(text, formula),
            formulas.counted(
                "CASE WHEN %s THEN %s ELSE %s END"
                    .formatted(contains(guarded, needsQuotes), quoted(guarded), guarded)),
            quoted(text));
  }

  private static String quoted(String text) {
    return "'\"' || replace(%s, '\"', '\"\"') || '\"'".formatted(text);
  }

  private static String contains(String text, String pattern) {
    return "regexp_matches(%s, %s)".formatted(text, Sql.literal(pattern));
  }
}
