package dev.tarn.formats.table;

import dev.tarn.api.error.InvalidArgumentException;
import dev.tarn.api.error.UnsupportedException;
import dev.tarn.api.rows.AsOf;
import dev.tarn.api.spi.VersionSize;
import java.io.IOException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A table with no log: its rows are whatever files its location holds when it is read. */
public record FolderTable(Failures.Work<TableVersion> files) implements FileTable {
  @Override
  public List<VersionSize> history() {
    return List.of();
  }

  @Override
  public TableVersion version(@Nullable AsOf asOf) throws IOException {
    if (asOf != null) {
      throw noVersions();
    }
    return files.run();
  }

  @Override
  public TableWrite begin(Removal removal, Evolution evolution) {
    throw new UnsupportedException(
        "plain files have no commits, so a write could not be whole. Use a Delta, Iceberg or Paimon table");
  }

  @Override
  public Restore restore(AsOf asOf) {
    throw noVersions();
  }

  private static InvalidArgumentException noVersions() {
    return new InvalidArgumentException("it is a folder of files, and has no versions");
  }
}
