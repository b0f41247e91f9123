package dev.tarn.formats.delta;

import dev.tarn.formats.storage.StagedFile;
import io.delta.kernel.data.FilteredColumnarBatch;
import io.delta.kernel.defaults.engine.DefaultEngine;
import io.delta.kernel.defaults.engine.DefaultParquetHandler;
import io.delta.kernel.engine.MetricsReporter;
import io.delta.kernel.engine.ParquetHandler;
import io.delta.kernel.utils.CloseableIterator;
import java.io.IOException;
import java.util.List;

/** Kernel's default engine on {@link PathFileIO}. */
final class PathEngine extends DefaultEngine {
  private final PathFileIO files;

  PathEngine(PathFileIO files) {
    super(files);
    this.files = files;
  }

  @Override
  public List<MetricsReporter> getMetricsReporters() {
    return List.of();
  }

  @Override
  public ParquetHandler getParquetHandler() {
    return new DefaultParquetHandler(files) {
      /**
       * Kernel closes its file, and so publishes it, even when the rows failed half-way. A
       * checkpoint cut short is valid Parquet, and would drop files from the table.
       */
      @Override
      public void writeParquetFileAtomically(
          String url, CloseableIterator<FilteredColumnarBatch> rows) throws IOException {
        try (StagedFile staged = StagedFile.beside(files.path(url))) {
          new DefaultParquetHandler(new PathFileIO(staged.path().getFileSystem()))
              .writeParquetFileAtomically(PathFileIO.url(staged.path()), rows);
          staged.publishIfAbsent();
        }
      }
    };
  }
}
