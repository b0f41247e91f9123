package dev.tarn.formats;

import dev.tarn.api.rows.RowReader;
import dev.tarn.api.rows.TableRows;
import dev.tarn.api.spi.Glimpse;
import dev.tarn.formats.delta.DeltaRows;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The reading half of a table's rows. */
record TableGlimpse(TableRows rows) implements Glimpse {
  @Override
  public RowReader read() {
    return rows.read();
  }

  @Override
  public List<Snapshot> snapshots() {
    if (rows instanceof DeltaRows delta) {
      return delta.snapshots();
    }
    return rows.history().stream()
        .map(
            version ->
                new Snapshot(
                    version,
                    total(version, "total-records", "totalRecordCount"),
                    total(version, "total-files-size")))
        .toList();
  }

  /** A number in a summary, under Iceberg's name for it or Paimon's. */
  private static @Nullable Long total(TableRows.Version version, String... names) {
    return Stream.of(names)
        .map(name -> version.summary().getOrDefault(name, ""))
        .filter(text -> text.matches("\\d{1,18}"))
        .map(Long::valueOf)
        .findFirst()
        .orElse(null);
  }
}
