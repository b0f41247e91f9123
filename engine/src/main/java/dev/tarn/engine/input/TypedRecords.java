package dev.tarn.engine.input;

import dev.tarn.api.error.InvalidArgumentException;
import dev.tarn.api.rows.ParquetFiles;
import dev.tarn.api.rows.Row;
import dev.tarn.api.rows.RowReader;
import dev.tarn.api.type.Column;
import dev.tarn.formats.arrow.ArrowRowReader;
import dev.tarn.formats.parquet.ReadingMemory;
import dev.tarn.formats.table.Failures;
import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** One pass over the rows of a file that declares its types: Parquet, or Arrow IPC. */
final class TypedRecords implements Records {
  /** What part of a server's heap one upload may take. */
  private static final int SHARED_HEAP_PARTS = 5;

  private final Input input;
  private final @Nullable Spool unpacked;
  private final Opened file;
  private final List<String> names;
  private long row;

  private record Opened(
      boolean isParquet,
      List<Column> schema,
      Supplier<@Nullable Row> rows,
      Supplier<List<String>> remarks,
      Closeable reader) {}

  private TypedRecords(Input input, Function<Path, Opened> opener) throws IOException {
    this.input = input;
    unpacked = input.isGzipped() ? unpack(input) : null;
    try {
      file = opener.apply(unpacked == null ? input.file() : unpacked.file());
    } catch (RuntimeException e) {
      if (unpacked != null) {
        unpacked.close();
      }
      throw e;
    }
    names = file.schema().stream().map(Column::name).toList();
  }

  static Records parquet(Input input) throws IOException {
    return new TypedRecords(input, path -> openParquet(input, path));
  }

  static Records arrow(Input input) throws IOException {
    return new TypedRecords(input, path -> openArrow(input, path));
  }

  private static Opened openParquet(Input input, Path path) {
    if (input.options().sharesMemory) {
      requireRoomFor(path, input.name());
    }
    RowReader reader = ParquetFiles.load().read(path);
    return new Opened(
        true,
        reader.columns(),
        () -> reader.hasNext() ? reader.next() : null,
        List::of,
        reader::close);
  }

  private static Opened openArrow(Input input, Path path) {
    String attempt = "read " + input.name();
    long room =
        Runtime.getRuntime().maxMemory() / (input.options().sharesMemory ? SHARED_HEAP_PARTS : 2);
    ArrowRowReader reader = Failures.explain(attempt, () -> ArrowRowReader.open(path, room));
    String unfinished =
        "%s lacks the mark that ends an Arrow stream. If its writer did not finish, rows are missing."
            .formatted(input.name());
    return new Opened(
        false,
        reader.columns(),
        () -> {
          try {
            return reader.read();
          } catch (IOException | RuntimeException e) {
            throw Failures.of(attempt, e);
          }
        },
        () -> reader.lacksEnd() ? List.of(unfinished) : List.of(),
        reader);
  }

  private static void requireRoomFor(Path file, String name) {
    long needed = Failures.explain("read " + name, () -> ReadingMemory.of(file));
    if (needed > Runtime.getRuntime().maxMemory() / SHARED_HEAP_PARTS) {
      throw new InvalidArgumentException(
          "Reading %s takes about %s MiB, which is too much of this server's memory. Load it with 'tarn table create'."
              .formatted(name, needed >> 20));
    }
  }

  /** These files are read from their end, which a gzip stream does not allow. */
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
    return file.schema();
  }

  @Override
  public boolean isParquet() {
    return file.isParquet();
  }

  @Override
  public @Nullable RawValue @Nullable [] next() {
    Row values = file.rows().get();
    if (values == null) {
      return null;
    }
    row++;
    @Nullable RawValue[] cells = new RawValue[names.size()];
    for (int i = 0; i < cells.length; i++) {
      Object value = values.get(i);
      cells[i] = value == null ? null : new RawValue.Typed(value, schema().get(i).type());
    }
    return cells;
  }

  @Override
  public long line() {
    return row;
  }

  @Override
  public String place() {
    return row == 0 ? input.name() : "Row %s of %s".formatted(row, input.name());
  }

  @Override
  public List<String> remarks() {
    return file.remarks().get();
  }

  @Override
  public void close() {
    input.release(file.reader());
    if (unpacked != null) {
      unpacked.close();
    }
  }
}
