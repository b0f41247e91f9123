package dev.tarn.providers.iceberg;

import dev.tarn.core.provider.ViewDocuments;
import dev.tarn.core.source.Source;
import dev.tarn.core.source.SourceDocuments;
import dev.tarn.core.source.SourceSchemas;
import dev.tarn.core.source.SourceTables;
import dev.tarn.core.source.SourceViews;
import dev.tarn.formats.iceberg.IcebergFormat;
import java.util.Optional;

/** One Iceberg catalog. */
record IcebergSource(Backend backend) implements Source {
  @Override
  public SourceSchemas schemas() {
    return new IcebergSchemas(backend);
  }

  @Override
  public Optional<SourceTables> tables() {
    return Optional.of(new IcebergTables(backend));
  }

  @Override
  public Optional<SourceViews> views() {
    return backend.hasViews() ? Optional.of(new IcebergViews(backend)) : Optional.empty();
  }

  @Override
  public Optional<SourceDocuments> tableDocuments(String format) {
    return format.equals(IcebergFormat.NAME)
        ? Optional.of(new IcebergDocuments(backend, new IcebergTables(backend)))
        : Optional.empty();
  }

  @Override
  public Optional<ViewDocuments> viewDocuments(String format) {
    return format.equals(IcebergFormat.NAME) && backend.hasViews()
        ? Optional.of(new IcebergViewDocuments(backend, new IcebergViews(backend)))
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
    backend.close();
  }
}
