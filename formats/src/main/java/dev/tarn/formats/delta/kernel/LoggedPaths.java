package dev.tarn.formats.delta.kernel;

import io.delta.kernel.data.ColumnVector;
import io.delta.kernel.data.ColumnarBatch;
import io.delta.kernel.types.DataType;
import io.delta.kernel.types.StructField;
import io.delta.kernel.types.StructType;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;

/**
 * Lets Kernel replay a log whose paths are not quite URIs, as those of delta-rs 1.5 are not for a
 * partition column with a space in its name. Escaping them would not do: other readers match a
 * removal with its file by their text, so what Tarn writes must spell a path as the log did.
 */
public final class LoggedPaths {
  private static final String ILLEGAL = " \"<>[\\]^`{|}";

  /**
   * From here on Unicode keeps 32 characters for programs' inner use, and Java's URIs take them.
   */
  private static final char FIRST_MASK = 0xFDD0;

  private LoggedPaths() {}

  /** Actions as Kernel can take them. */
  public static ColumnarBatch masked(ColumnarBatch actions) {
    return respelled(actions, LoggedPaths::mask);
  }

  /** Actions as the log had them. */
  public static ColumnarBatch unmasked(ColumnarBatch actions) {
    return respelled(actions, LoggedPaths::unmask);
  }

  private static String mask(String path) {
    String masked = path;
    for (int i = 0; i < ILLEGAL.length(); i++) {
      masked = masked.replace(ILLEGAL.charAt(i), (char) (FIRST_MASK + i));
    }
    return masked;
  }

  static String unmask(String masked) {
    String path = masked;
    for (int i = 0; i < ILLEGAL.length(); i++) {
      path = path.replace((char) (FIRST_MASK + i), ILLEGAL.charAt(i));
    }
    return path;
  }

  private static ColumnarBatch respelled(ColumnarBatch actions, UnaryOperator<String> spelling) {
    ColumnarBatch batch = actions;
    for (String kind : List.of("add", "remove")) {
      int position = batch.getSchema().indexOf(kind);
      if (position >= 0) {
        StructField field = batch.getSchema().at(position);
        int path = ((StructType) field.getDataType()).indexOf("path");
        ColumnVector files = batch.getColumnVector(position);
        if (path >= 0 && changes(files, path, spelling)) {
          batch =
              batch
                  .withDeletedColumnAt(position)
                  .withNewColumn(position, field, new Respelled(files, path, spelling));
        }
      }
    }
    return batch;
  }

  private static boolean changes(ColumnVector files, int path, UnaryOperator<String> spelling) {
    ColumnVector paths = files.getChild(path);
    return IntStream.range(0, files.getSize())
        .filter(row -> !files.isNullAt(row) && !paths.isNullAt(row))
        .mapToObj(paths::getString)
        .anyMatch(text -> !spelling.apply(text).equals(text));
  }

  /** A column of actions, or their child at the position {@code path}. */
  private record Respelled(ColumnVector logged, int path, UnaryOperator<String> spelling)
      implements ColumnVector {
    @Override
    public ColumnVector getChild(int position) {
      ColumnVector child = logged.getChild(position);
      return position == path ? new Respelled(child, path, spelling) : child;
    }

    @Override
    public String getString(int row) {
      return spelling.apply(logged.getString(row));
    }

    @Override
    public DataType getDataType() {
      return logged.getDataType();
    }

    @Override
    public int getSize() {
      return logged.getSize();
    }

    @Override
    public boolean isNullAt(int row) {
      return logged.isNullAt(row);
    }

    @Override
    public void close() {
      logged.close();
    }
  }
}
