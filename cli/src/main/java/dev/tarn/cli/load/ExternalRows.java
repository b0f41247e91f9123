package dev.tarn.cli.load;

import dev.tarn.api.error.InvalidArgumentException;
import dev.tarn.api.error.UnsupportedException;
import dev.tarn.api.rows.Row;
import dev.tarn.api.rows.RowReader;
import dev.tarn.api.rows.Selection;
import dev.tarn.api.table.TableInfo;
import dev.tarn.api.type.Column;
import dev.tarn.cli.console.Console;
import dev.tarn.engine.input.Dialect;
import dev.tarn.engine.input.Source;
import dev.tarn.engine.load.RowCounter;
import dev.tarn.engine.load.SourceRows;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;

/**
 * The rows of a CSV or JSON table: the files at its location, read as {@code --from} reads them.
 * The table's properties stand in for the flags.
 */
public final class ExternalRows implements RowReader {
  /** Spark's names for options, where they are not the flags' own. */
  private static final Map<String, String> FLAGS_OF_OPTIONS =
      Map.of("sep", "delimiter", "nullvalue", "null", "charset", "encoding");

  private final Source source;
  private final SourceRows rows;
  private final List<Column> columns;
  private final List<Integer> positions;
  private final Console console;

  public static boolean reads(TableInfo table) {
    return Set.of("csv", "json").contains(table.format());
  }

  public ExternalRows(TableInfo table, Selection selection, Console console) {
    if (selection.version() != null) {
      throw new UnsupportedException(
          "%s is a folder of files, and has no versions.".formatted(table.name().display()));
    }
    this.console = console;
    positions = selection.positionsAmong(table.columns());
    columns = selection.columnsAmong(table.columns());
    source = source(table, console);
    rows = new SourceRows(source, table.columns(), RowCounter.NONE);
  }

  private static Source source(TableInfo table, Console console) {
    String location = String.valueOf(table.location());
    if (!location.startsWith("file:")) {
      throw new UnsupportedException(
          "%s is at %s, but CSV and JSON tables are read only from local disks."
              .formatted(table.name().display(), location));
    }
    Path path = Path.of(URI.create(location));
    if (!Files.exists(path)) {
      throw new InvalidArgumentException(
          "There is nothing at %s, the location of %s.".formatted(path, table.name().display()));
    }
    return Files.isDirectory(path)
        ? Source.folder(path.toString(), path, dialect(table), console)
        : Source.open(path.toString(), dialect(table), console);
  }

  private static Dialect dialect(TableInfo table) {
    Dialect dialect = new Dialect().withOptionalHeader();
    Map<String, String> options = new LinkedHashMap<>();
    options.put("from_format", table.format());
    options.put("keep_empty_rows", "true");
    options.put("ignore_unknown", String.valueOf(table.format().equals("json")));
    table
        .properties()
        .forEach(
            (property, value) -> {
              String option = property.toLowerCase(Locale.ROOT).replaceFirst("^option\\.", "");
              if (option.equals("header")) {
                options.putIfAbsent("header_line", value.equalsIgnoreCase("true") ? "1" : "0");
              } else {
                options.put(FLAGS_OF_OPTIONS.getOrDefault(option, option), value);
              }
            });
    options.keySet().removeIf(option -> !Dialect.isOption(option));
    try {
      options.forEach(dialect::set);
    } catch (InvalidArgumentException e) {
      throw new InvalidArgumentException(
          "A property of %s cannot be used. %s".formatted(table.name().display(), e.getMessage()),
          e);
    }
    return dialect;
  }

  @Override
  public List<Column> columns() {
    return columns;
  }

  @Override
  public boolean hasNext() {
    try {
      return rows.hasNext();
    } catch (InvalidArgumentException e) {
      throw new InvalidArgumentException(forProperties(String.valueOf(e.getMessage())), e);
    }
  }

  private static String forProperties(String message) {
    return message.contains(" --") || message.contains("(--")
        ? message
            + " For this table, set a flag as a property: table alter --set_property NAME=VALUE."
        : message;
  }

  @Override
  public Row next() {
    Row row = rows.next();
    return Row.of(positions.stream().map(row::get).toArray());
  }

  @Override
  public void close() {
    rows.close();
    source.close();
    rows.remarks().forEach(remark -> console.remark(forProperties(remark)));
  }
}
