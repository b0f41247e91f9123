package dev.tarn.formats.delta;

import dev.tarn.formats.delta.kernel.Checkpoints;
import dev.tarn.formats.delta.kernel.LoggedPaths;
import dev.tarn.storage.Location;
import dev.tarn.storage.StagedFile;
import dev.tarn.storage.WriteMode;
import dev.tarn.storage.local.LocalStorage;
import io.delta.kernel.data.ColumnarBatch;
import io.delta.kernel.data.FilteredColumnarBatch;
import io.delta.kernel.defaults.engine.DefaultEngine;
import io.delta.kernel.defaults.engine.DefaultJsonHandler;
import io.delta.kernel.defaults.engine.DefaultParquetHandler;
import io.delta.kernel.engine.FileReadResult;
import io.delta.kernel.engine.JsonHandler;
import io.delta.kernel.engine.MetricsReporter;
import io.delta.kernel.engine.ParquetHandler;
import io.delta.kernel.expressions.Predicate;
import io.delta.kernel.types.StructType;
import io.delta.kernel.utils.CloseableIterator;
import io.delta.kernel.utils.FileStatus;
import java.io.IOException;
import java.util.List;
import java.util.Optional;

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
  public JsonHandler getJsonHandler() {
    return new DefaultJsonHandler(files) {
      @Override
      public CloseableIterator<ColumnarBatch> readJsonFiles(
          CloseableIterator<FileStatus> commits, StructType schema, Optional<Predicate> filter)
          throws IOException {
        return super.readJsonFiles(commits, schema, filter).map(LoggedPaths::masked);
      }
    };
  }

  @Override
  public ParquetHandler getParquetHandler() {
    return new DefaultParquetHandler(files) {
      @Override
      public CloseableIterator<FileReadResult> readParquetFiles(
          CloseableIterator<FileStatus> checkpoints, StructType schema, Optional<Predicate> filter)
          throws IOException {
        return super.readParquetFiles(checkpoints, schema, filter)
            .map(
                read -> new FileReadResult(LoggedPaths.masked(read.getData()), read.getFilePath()));
      }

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
              .writeParquetFileAtomically(
                  KernelFileIO.url(local),
                  rows.map(
                      batch ->
                          new FilteredColumnarBatch(
                              Checkpoints.withoutRemovedStatistics(
                                  LoggedPaths.unmasked(batch.getData())),
                              batch.getSelectionVector())));
          staged.publish(WriteMode.IF_ABSENT);
        }
      }
    };
  }
}
