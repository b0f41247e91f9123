package dev.tarn.formats.delta;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.tarn.api.error.InvalidArgumentException;
import dev.tarn.api.table.TableInfo;
import dev.tarn.api.type.Column;
import dev.tarn.core.format.TableState;
import dev.tarn.formats.delta.catalog.CatalogManaged;
import dev.tarn.formats.mirror.FileChanges;
import dev.tarn.formats.mirror.MirrorSource;
import dev.tarn.formats.mirror.SourceFile;
import dev.tarn.formats.mirror.SourceHistory;
import dev.tarn.formats.mirror.SourceSchema;
import dev.tarn.formats.mirror.SourceVersion;
import dev.tarn.storage.Location;
import dev.tarn.storage.Storage;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.UUID;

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
  public SourceHistory open(TableInfo table, TableState state) throws IOException {
    Location location = Location.parse(requireNonNull(table.location()));
    LogFolder folder = new LogFolder(storage, location);
    if (folder.holdsTable()) {
      return new DeltaSourceHistory(new DeltaLog(folder), CatalogManaged.tail(state).orElse(null));
    }
    if (table.managed() || !state.marks().isEmpty()) {
      throw new InvalidArgumentException("its log is gone; restore the files or drop the table");
    }
    return new Declared(table.columns());
  }

  /** An external table that is waiting for its log. */
  private record Declared(List<Column> columns) implements SourceHistory, SourceVersion {
    @Override
    public SourceVersion current() {
      return this;
    }

    @Override
    public SourceVersion version(long number) {
      return this;
    }

    @Override
    public boolean retains(long number) {
      return number == number();
    }

    @Override
    public Optional<Duration> retention() {
      return Optional.empty();
    }

    @Override
    public Fate fateOf(long number, String position) {
      return Fate.LOST;
    }

    @Override
    public long number() {
      return -1;
    }

    @Override
    public String position() {
      String text = columns + " " + columns.stream().map(Column::comment).toList();
      return "declared " + UUID.nameUUIDFromBytes(text.getBytes(UTF_8));
    }

    @Override
    public Instant time() {
      return Instant.now();
    }

    @Override
    public SourceSchema schema() {
      return new SourceSchema(
          columns, columns, false, List.of(), false, DeltaSourceVersion.REWRITE);
    }

    @Override
    public List<SourceFile> files() {
      return List.of();
    }

    @Override
    public Optional<FileChanges> changes() {
      return Optional.empty();
    }

    @Override
    public boolean keepsRows() {
      return true;
    }
  }
}
