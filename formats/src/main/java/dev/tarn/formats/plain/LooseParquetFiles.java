package dev.tarn.formats.plain;

import dev.tarn.api.error.InvalidArgumentException;
import dev.tarn.api.rows.ParquetFiles;
import dev.tarn.api.rows.Row;
import dev.tarn.api.rows.RowReader;
import dev.tarn.api.type.Column;
import dev.tarn.formats.parquet.ParquetFile;
import dev.tarn.formats.parquet.ParquetRowWriter;
import dev.tarn.formats.partition.WriteLimits;
import dev.tarn.formats.rows.Failures;
import dev.tarn.formats.rows.Write;
import dev.tarn.storage.Location;
import dev.tarn.storage.StagedFile;
import dev.tarn.storage.WriteMode;
import dev.tarn.storage.local.LocalStorage;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Iterator;
import java.util.List;
import org.apache.parquet.hadoop.metadata.CompressionCodecName;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Parquet files that belong to no table. */
public final class LooseParquetFiles implements ParquetFiles {
  private static final Logger LOG = LoggerFactory.getLogger(LooseParquetFiles.class);

  public LooseParquetFiles() {}

  @Override
  public RowReader read(Path source) {
    String attempt = "read " + source;
    return Failures.explain(
        attempt,
        () -> {
          List<PlainFile> files = PlainFile.list(LocalStorage.INSTANCE, Location.of(source));
          return ParquetScan.read(attempt, files, InferredColumns.of(files));
        });
  }

  @Override
  public RowReader read(Path source, List<Column> columns) {
    String attempt = "read " + source;
    return Failures.explain(
        attempt,
        () ->
            ParquetScan.read(
                attempt, PlainFile.list(LocalStorage.INSTANCE, Location.of(source)), columns));
  }

  @Override
  public long write(Path file, List<Column> columns, Iterator<Row> rows) {
    return Write.run("write " + file, () -> new OneFile(target(file), columns), rows).rows();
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

  private static final class OneFile implements Write {
    private static final long NO_VERSION = -1;

    private final List<Column> columns;
    private final StagedFile staged;
    private final ParquetRowWriter writer;
    private boolean open = true;

    OneFile(Path file, List<Column> columns) throws IOException {
      if (columns.isEmpty()) {
        throw new InvalidArgumentException("a Parquet file needs at least one column");
      }
      this.columns = columns;
      this.staged = StagedFile.beside(LocalStorage.INSTANCE, Location.of(file));
      try {
        this.writer =
            new ParquetRowWriter(
                ParquetFile.local(staged.path()),
                columns,
                CompressionCodecName.SNAPPY,
                WriteLimits.forThisHeap().rowGroupBytes(false));
      } catch (IOException | RuntimeException e) {
        staged.close();
        throw e;
      }
    }

    @Override
    public List<Column> columns() {
      return columns;
    }

    @Override
    public void add(Row row) throws IOException {
      writer.write(row);
    }

    @Override
    public long commit() throws IOException {
      open = false;
      writer.close();
      staged.publish(WriteMode.REPLACE);
      return NO_VERSION;
    }

    @Override
    public void close() {
      try (staged) {
        if (open) {
          writer.close();
        }
      } catch (IOException | RuntimeException e) {
        LOG.debug("Could not close a file that was deleted", e);
      }
    }
  }
}
