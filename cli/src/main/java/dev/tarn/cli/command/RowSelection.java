package dev.tarn.cli.command;

import dev.tarn.api.error.InvalidArgumentException;
import dev.tarn.api.rows.Selection;
import dev.tarn.api.table.TableInfo;
import dev.tarn.api.type.Column;
import dev.tarn.engine.ddl.ColumnParser;
import dev.tarn.engine.input.Suggestion;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The flags of {@code table read} that say what to read. */
final class RowSelection {
  @Option(
      names = "--columns",
      paramLabel = "NAMES",
      description = "The columns to read, separated by commas. Default: all.")
  private @Nullable String columns;

  @Option(
      names = "--max_results",
      paramLabel = "N",
      converter = Values.Count.class,
      description = "The most rows to read. Default: 100 as a table, otherwise all.")
  private @Nullable Long maxRows;

  @Mixin private VersionFlags version = new VersionFlags();

  @Option(
      names = "--where",
      paramLabel = "CONDITION",
      description = "Read only the rows for which this is true, in the SQL of 'tarn sql'.")
  private @Nullable String where;

  @Nullable String where() {
    return where;
  }

  @Nullable Long maxRows() {
    return maxRows;
  }

  Selection selection() {
    return new Selection(
        version.asOf(),
        columns == null ? List.of() : Values.parse("--columns", columns, ColumnParser::parseNames));
  }

  /** Refuses a mistyped column with a suggestion. An earlier version may have had other ones. */
  static void check(Selection selection, TableInfo table) {
    List<String> names = table.columns().stream().map(Column::name).toList();
    for (String name : selection.columns()) {
      if (selection.asOf() == null && !names.contains(name)) {
        throw new InvalidArgumentException(
            "%s has no column '%s'.%s"
                .formatted(
                    table.name().display(),
                    name,
                    Suggestion.nearest(name, names)
                        .map(Suggestion::question)
                        .orElse(" Its columns are: " + String.join(", ", names) + ".")));
      }
    }
  }
}
