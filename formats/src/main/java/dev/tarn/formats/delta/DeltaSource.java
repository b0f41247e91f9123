package dev.tarn.formats.delta;

import static java.util.Objects.requireNonNull;

import dev.tarn.api.error.InvalidArgumentException;
import dev.tarn.api.table.TableInfo;
import dev.tarn.api.type.Column;
import dev.tarn.core.format.TableState;
import dev.tarn.formats.delta.catalog.CatalogManaged;
import dev.tarn.formats.mirror.FileChanges;
import dev.tarn.formats.mirror.MirrorSource;
import dev.tarn.formats.mirror.SourceSchema;
import dev.tarn.formats.mirror.SourceVersion;
import dev.tarn.formats.table.TableFile;
import dev.tarn.storage.Location;
import dev.tarn.storage.Storage;
import java.io.IOException;
import java.util.List;
import java.util.Optional;

/** Delta tables as the source of a mirror. */
public record DeltaSource(Storage storage) implements MirrorSource {
  @Override
  public String format() {
    return DeltaFormat.NAME;
  }

  /** The marks follow the log, or the catalog's own record of commits. */
  @Override
  public String stamp(TableState state) {
    return state.marks().isEmpty() ? state.definition().toString() : state.marks().toString();
  }

  @Override
  public SourceVersion open(TableInfo table, TableState state) throws IOException {
    Location location = Location.parse(requireNonNull(table.location()));
    LogFolder folder = new LogFolder(storage, location);
    if (folder.holdsTable()) {
      return new DeltaSourceVersion(new DeltaLog(folder), CatalogManaged.tail(state).orElse(null));
    }
    if (table.managed() || !state.marks().isEmpty()) {
      throw new InvalidArgumentException("its log is gone; restore the files or drop the table");
    }
    return new Declared(table.columns());
  }

  /** An external table that is waiting for its log. */
  private record Declared(List<Column> columns) implements SourceVersion {
    @Override
    public SourceSchema schema() {
      return new SourceSchema(
          columns, columns, false, List.of(), false, DeltaSourceVersion.REWRITE);
    }

    @Override
    public String position() {
      return "declared";
    }

    @Override
    public List<TableFile> files() {
      return List.of();
    }

    @Override
    public Optional<FileChanges> since(String position) {
      return Optional.empty();
    }
  }
}
