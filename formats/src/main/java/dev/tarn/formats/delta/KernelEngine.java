package dev.tarn.formats.delta;

import dev.tarn.storage.Location;
import dev.tarn.storage.StagedFile;
import dev.tarn.storage.WriteMode;
import dev.tarn.storage.local.LocalStorage;
import io.delta.kernel.data.FilteredColumnarBatch;
import io.delta.kernel.defaults.engine.DefaultEngine;
import io.delta.kernel.defaults.engine.DefaultParquetHandler;
import io.delta.kernel.engine.MetricsReporter;
import io.delta.kernel.engine.ParquetHandler;
import io.delta.kernel.utils.CloseableIterator;
import java.io.IOException;
import java.util.List;

/** Kernel's default engine on {@link KernelFileIO}. */
final class KernelEngine extends DefaultEngine {
  private final KernelFileIO files;

  KernelEngine(KernelFileIO files) {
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
        try (StagedFile staged = StagedFile.beside(files.storage(), files.locate(url))) {
          Location local = Location.of(staged.path());
          new DefaultParquetHandler(new KernelFileIO(LocalStorage.INSTANCE, local))
              .writeParquetFileAtomically(KernelFileIO.url(local), rows);
          staged.publish(WriteMode.IF_ABSENT);
        }
      }
    };
  }
}
