package dev.tarn.formats.values;

import dev.tarn.api.rows.Row;
import java.io.Closeable;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** The rows of one open file. */
public interface RowSource extends Closeable {
  /** The next row, or null after the last. */
  @Nullable Row read() throws IOException;
}
