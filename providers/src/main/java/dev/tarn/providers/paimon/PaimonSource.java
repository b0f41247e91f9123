package dev.tarn.providers.paimon;

import dev.tarn.core.source.Source;
import dev.tarn.core.source.SourceDocuments;
import dev.tarn.core.source.SourceSchemas;
import dev.tarn.core.source.SourceTables;
import dev.tarn.core.source.SourceViews;
import dev.tarn.formats.paimon.PaimonFormat;
import java.util.Optional;

/**
 * One Paimon catalog. None of them holds anything to close but the {@code connections} it was
 * given.
 *
 * @param metastore the databases of the metastore that it is in, if it is in one
 */
record PaimonSource(
    Backend backend,
    Optional<SourceViews> views,
    Optional<SourceSchemas> metastore,
    Runnable connections)
    implements Source {
  @Override
  public SourceSchemas schemas() {
    return new PaimonDatabases(backend, views, metastore);
  }

  @Override
  public Optional<SourceTables> tables() {
    return Optional.of(new PaimonTables(backend));
  }

  @Override
  public Optional<SourceDocuments> tableDocuments(String format) {
    return format.equals(PaimonFormat.NAME)
        ? Optional.of(new PaimonDocuments(backend, new PaimonTables(backend)))
        : Optional.empty();
  }

  @Override
  public boolean lowersNames() {
    return backend.kind() == Backend.Kind.HIVE;
  }

  @Override
  public boolean mayIgnoreCase() {
    return !lowersNames();
  }

  @Override
  public void close() {
    connections.run();
  }
}
