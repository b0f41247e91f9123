package dev.tarn.engine;

import dev.tarn.api.Name;
import dev.tarn.api.Tarn;
import dev.tarn.api.error.InvalidArgumentException;
import dev.tarn.api.rows.Changed;
import dev.tarn.api.rows.PendingTable;
import dev.tarn.api.rows.Selection;
import dev.tarn.api.rows.TableRows;
import dev.tarn.api.rows.Transfers;
import dev.tarn.api.spi.TransferAccess;
import dev.tarn.api.table.TableDefinition;
import dev.tarn.api.table.TableInfo;
import dev.tarn.engine.input.FileFormat;
import dev.tarn.engine.input.InputFiles;
import dev.tarn.engine.input.InputOptions;
import dev.tarn.engine.progress.Observer;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;
import java.util.function.Consumer;

/** The Java API's way to loads and exports. */
public final class EngineTransfers implements TransferAccess {
  public EngineTransfers() {}

  @Override
  public Transfers open(Tarn tarn, Consumer<String> remarks) {
    return new Opened(tarn, remarks::accept);
  }

  private record Opened(Tarn tarn, Observer observer) implements Transfers {
    @Override
    public PendingTable.Created create(
        Name name, TableDefinition definition, Path from, Map<String, String> options) {
      return load(from, options, (loader, source) -> loader.create(name, definition, source));
    }

    @Override
    public TableRows.Appended append(TableInfo table, Path from, Map<String, String> options) {
      return load(
          from, options, (loader, source) -> loader.write(table, source, Loader.Mode.APPEND));
    }

    @Override
    public TableRows.Appended overwrite(TableInfo table, Path from, Map<String, String> options) {
      return load(
          from, options, (loader, source) -> loader.write(table, source, Loader.Mode.OVERWRITE));
    }

    @Override
    public Changed replace(
        TableInfo table, String condition, Path from, Map<String, String> options) {
      return load(from, options, (loader, source) -> loader.replace(table, source, condition));
    }

    @Override
    public Changed merge(
        TableInfo table, List<String> key, Path from, Map<String, String> options) {
      return load(from, options, (loader, source) -> loader.merge(table, source, key));
    }

    @Override
    public long export(TableInfo table, Selection selection, Path to, boolean exact) {
      FileFormat format =
          FileFormat.ofName(to.toString())
              .orElseThrow(
                  () ->
                      new InvalidArgumentException(
                          "The name of %s must end in .csv, .tsv, .json, .jsonl, .parquet or .xlsx."
                              .formatted(to)));
      return new Exporter(tarn, Bulk.WHEN_IT_PAYS, observer)
          .export(table, selection, null, new Exporter.Target(to.toAbsolutePath(), format, exact));
    }

    private <T> T load(
        Path from, Map<String, String> options, BiFunction<Loader, InputFiles, T> work) {
      try (InputFiles source =
          InputFiles.open(from.toString(), from, InputOptions.of(options), observer)) {
        return work.apply(new Loader(tarn, Bulk.WHEN_IT_PAYS, observer), source);
      }
    }
  }
}
