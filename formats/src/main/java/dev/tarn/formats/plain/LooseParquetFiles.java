package dev.tarn.formats.plain;

import dev.tarn.api.error.InvalidArgumentException;
import dev.tarn.api.rows.ParquetFiles;
import dev.tarn.api.rows.Row;
import dev.tarn.api.rows.RowReader;
import dev.tarn.api.rows.Selection;
import dev.tarn.api.type.Column;
import dev.tarn.formats.parquet.ParquetFile;
import dev.tarn.formats.parquet.ParquetRowWriter;
import dev.tarn.formats.rows.CheckedRows;
import dev.tarn.formats.rows.Scan;
import dev.tarn.formats.rows.WriteLimits;
import dev.tarn.formats.table.Failures;
import dev.tarn.formats.table.FileLayout;
import dev.tarn.formats.table.Filter;
import dev.tarn.storage.Location;
import dev.tarn.storage.StagedFile;
import dev.tarn.storage.Storage;
import dev.tarn.storage.WriteMode;
import dev.tarn.storage.local.LocalStorage;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Iterator;
import java.util.List;
import org.apache.parquet.hadoop.metadata.CompressionCodecName;

/** Parquet files that belong to no table. */
public final class LooseParquetFiles implements ParquetFiles {
  public LooseParquetFiles() {}

  @Override
  public RowReader read(Path source) {
    return read(source, List.of());
  }

  @Override
  public RowReader read(Path source, List<Column> columns) {
    String attempt = "read " + source;
    Storage storage = LocalStorage.INSTANCE;
    return Failures.explain(
        attempt,
        () ->
            Scan.of(
                    attempt,
                    storage,
                    new ParquetFolder(
                        wanted -> PlainFile.list(storage, Location.of(source), wanted), columns),
                    Selection.ALL,
                    Filter.ALL)
                .rows());
  }

  @Override
  public long write(Path file, List<Column> columns, Iterator<Row> rows) {
    String attempt = "write " + file;
    try (StagedFile staged =
        Failures.explain(
            attempt, () -> StagedFile.beside(LocalStorage.INSTANCE, Location.of(target(file))))) {
      long count;
      try (ParquetRowWriter writer =
          Failures.explain(attempt, () -> writer(staged.path(), columns))) {
        count = CheckedRows.copy(attempt, columns, rows, writer::write);
      }
      staged.publish(WriteMode.REPLACE);
      return count;
    } catch (IOException e) {
      throw Failures.of(attempt, e);
    }
  }

  private static ParquetRowWriter writer(Path file, List<Column> columns) throws IOException {
    if (columns.isEmpty()) {
      throw new InvalidArgumentException("a Parquet file needs at least one column");
    }
    return new ParquetRowWriter(
        ParquetFile.local(file),
        columns,
        CompressionCodecName.SNAPPY,
        FileLayout.USUAL_ZSTD_LEVEL,
        WriteLimits.forThisHeap().rowGroupBytes(false));
  }

  /** The new file takes the old one's name, which must not cost a link or a device its own. */
  private static Path target(Path file) throws IOException {
    if (Files.isRegularFile(file)) {
      return file.toRealPath();
    }
    if (Files.exists(file)) {
      throw new InvalidArgumentException("it is not a regular file");
    }
    Path folder = file.toAbsolutePath().getParent();
    if (folder == null || !Files.isDirectory(folder)) {
      throw new InvalidArgumentException("there is no folder " + folder);
    }
    return folder.toRealPath().resolve(file.getFileName());
  }
}
