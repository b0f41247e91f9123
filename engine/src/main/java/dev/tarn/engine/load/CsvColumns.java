package dev.tarn.engine.load;

import static java.util.stream.Collectors.joining;

import dev.tarn.api.type.Column;
import dev.tarn.engine.duckdb.Declined;
import dev.tarn.engine.duckdb.FileUnion;
import dev.tarn.engine.duckdb.Sql;
import dev.tarn.engine.input.InputOptions;
import dev.tarn.engine.input.PlainCsv;
import dev.tarn.engine.value.ValueParser;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** How DuckDB makes a table's columns of one CSV file's fields, checking each value on its way. */
final class CsvColumns {
  private final PlainCsv file;
  private final int width;
  private final CsvFunctions functions;
  private final boolean inferring;
  private final List<String> texts = new ArrayList<>();
  private final List<String> values = new ArrayList<>();
  private final List<String> checks = new ArrayList<>();

  CsvColumns(PlainCsv file, int width, CsvFunctions functions, boolean inferring) {
    this.file = file;
    this.width = width;
    this.functions = functions;
    this.inferring = inferring;
  }

  /** A field's value for a column. One that is not plain fails the query. */
  String value(int field, Column column) throws Declined {
    checks.add(isFit(field, column));
    if (ValueParser.hasEmptyValue(column.type())) {
      // The comparison finds a first space several times as fast as starts_with.
      checks.add(
          "CASE WHEN (t%1$s < '!' AND t%1$s >= ' ') OR ends_with(t%1$s, ' ') THEN %2$s ELSE true END"
              .formatted(field, functions.padded().counted("true")));
    }
    return "v" + field;
  }

  /** A field's text where it is not a plain value for a column, and otherwise null. */
  String misfit(int field, Column column) throws Declined {
    return "CASE WHEN %s THEN NULL ELSE t%s END".formatted(isFit(field, column), field);
  }

  private String isFit(int field, Column column) throws Declined {
    PlainText plain =
        PlainText.of("t" + field, "v" + field, column.type(), file, functions, inferring);
    texts.add(text("f" + field) + " AS t" + field);
    values.add(plain.value() + " AS v" + field);
    String isValue = "%s AND v%s IS NOT NULL".formatted(plain.isPlain(), field);
    String isNull =
        ValueParser.hasEmptyValue(column.type()) ? "t%s IS NULL" : "coalesce(strlen(t%s), 0) = 0";
    return column.nullable()
        ? "((%s) OR %s)".formatted(isValue, isNull.formatted(field))
        : "(" + isValue + ")";
  }

  /** A field after what {@link InputOptions#cell} does. */
  private String text(String field) {
    InputOptions options = file.input().options();
    String text =
        file.quotesEverything()
            ? "CASE WHEN %s = '' THEN %s ELSE %1$s END"
                .formatted(field, functions.quotedNulls().counted("NULL::VARCHAR"))
            : field;
    String stripped =
        "regexp_replace(%s, '^[%2$s]+|[%2$s]+$', '', 'g')".formatted(text, Sql.WHITESPACE);
    if (options.trims()) {
      text = stripped;
    }
    if (!options.nulls().isEmpty()) {
      text =
          "CASE WHEN list_contains([%2$s], %1$s) THEN NULL ELSE %3$s END"
              .formatted(
                  stripped,
                  options.nulls().stream().map(Sql::literal).collect(joining(", ")),
                  text);
    }
    return text;
  }

  /** How to read the file, given the SQL for each column. */
  FileUnion.Reading reading(List<@Nullable String> columns) throws IOException {
    String quote = Sql.literal(file.quoted() ? "\"" : "");
    String options =
        ", auto_detect = false, strict_mode = true, allow_quoted_nulls = false, header = %s, delim = %s, quote = %s, escape = %3$s, compression = %s, columns = {%s}"
            .formatted(
                file.header(),
                Sql.literal(file.delimiter()),
                quote,
                file.input().isGzipped() ? "gzip" : "none",
                IntStream.range(0, width)
                    .mapToObj("f%s: 'VARCHAR'"::formatted)
                    .collect(joining(", ")));
    return new FileUnion.Reading(
        "read_csv",
        options,
        width,
        List.of(String.join(", ", texts), String.join(", ", values)),
        condition(),
        columns);
  }

  private String condition() {
    List<String> all = new ArrayList<>(checks);
    if (!checks.isEmpty() && !file.keepsEmptyRows()) {
      // An empty row is to be skipped, with a remark.
      all.add(
          IntStream.range(0, width)
              .mapToObj(i -> file.quotesEverything() ? "nullif(f%s, '')".formatted(i) : "f" + i)
              .collect(joining(", ", "coalesce(", ") IS NOT NULL")));
    }
    String name = file.repeatableName();
    if (!checks.isEmpty() && name != null) {
      all.add("f1 IS DISTINCT FROM " + Sql.literal(name));
    }
    return all.isEmpty() ? "true" : String.join(" AND ", all);
  }
}
