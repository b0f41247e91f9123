package dev.tarn.engine.input;

import dev.tarn.api.error.InvalidArgumentException;
import dev.tarn.api.rows.ParquetFiles;
import dev.tarn.api.rows.Row;
import dev.tarn.api.rows.RowReader;
import dev.tarn.api.type.Column;
import dev.tarn.formats.parquet.ReadingMemory;
import dev.tarn.formats.table.Failures;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One pass over the rows of a Parquet file. */
final class ParquetRecords implements Records {
  private final String name;
  private final @Nullable Spool unpacked;
  private final RowReader reader;
  private final List<Column> schema;
  private final List<String> names;
  private long row;

  ParquetRecords(Input input) throws IOException {
    name = input.name();
    unpacked = input.isGzipped() ? unpack(input) : null;
    try {
      Path file = unpacked == null ? input.file() : unpacked.file();
      if (input.options().sharesMemory) {
        requireRoomFor(file, name);
      }
      reader = ParquetFiles.load().read(file);
    } catch (RuntimeException e) {
      if (unpacked != null) {
        unpacked.close();
      }
      throw e;
    }
    schema = reader.columns();
    names = schema.stream().map(Column::name).toList();
  }

  private static void requireRoomFor(Path file, String name) {
    long needed = Failures.explain("read " + name, () -> ReadingMemory.of(file));
    if (needed > Runtime.getRuntime().maxMemory() / 5) {
      throw new InvalidArgumentException(
          "Reading %s takes about %s MiB, which is too much of this server's memory. Load it with 'tarn table create'."
              .formatted(name, needed >> 20));
    }
  }

  /** Parquet is read from its end, which a gzip stream does not allow. */
  private static Spool unpack(Input input) throws IOException {
    try (InputStream bytes = input.bytes()) {
      return Spool.of(input.name(), bytes);
    }
  }

  @Override
  public List<String> names() {
    return names;
  }

  @Override
  public List<Column> schema() {
    return schema;
  }

  @Override
  public @Nullable RawValue @Nullable [] next() {
    if (!reader.hasNext()) {
      return null;
    }
    row++;
    Row values = reader.next();
    @Nullable RawValue[] cells = new RawValue[schema.size()];
    for (int i = 0; i < cells.length; i++) {
      Object value = values.get(i);
      cells[i] = value == null ? null : new RawValue.Typed(value, schema.get(i).type());
    }
    return cells;
  }

  @Override
  public long line() {
    return row;
  }

  @Override
  public String place() {
    return row == 0 ? name : "Row %s of %s".formatted(row, name);
  }

  @Override
  public List<String> remarks() {
    return List.of();
  }

  @Override
  public void close() {
    reader.close();
    if (unpacked != null) {
      unpacked.close();
    }
  }
}
