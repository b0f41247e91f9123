package dev.tarn.providers.hive;

import dev.tarn.core.source.Source;
import dev.tarn.core.source.SourcePartitions;
import dev.tarn.core.source.SourceSchemas;
import dev.tarn.core.source.SourceTables;
import dev.tarn.core.source.SourceViews;
import dev.tarn.storage.Storage;
import java.util.Optional;

/** One metastore. */
record HiveSource(Metastore metastore, Storage storage, boolean listsAllTables) implements Source {
  @Override
  public SourceSchemas schemas() {
    return new HiveSchemas(metastore, listsAllTables);
  }

  @Override
  public Optional<SourceTables> tables() {
    return Optional.of(new HiveTables(metastore, storage, listsAllTables));
  }

  @Override
  public Optional<SourceViews> views() {
    return Optional.of(new HiveViews(metastore));
  }

  @Override
  public Optional<SourcePartitions> partitions() {
    return Optional.of(new HivePartitions(metastore));
  }

  @Override
  public boolean lowersNames() {
    return true;
  }

  @Override
  public void close() {
    metastore.close();
  }
}
