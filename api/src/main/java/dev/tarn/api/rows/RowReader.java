package dev.tarn.api.rows;

import dev.tarn.api.type.Column;
import java.util.Iterator;
import java.util.List;

/** The rows of one version of a table, read as they are asked for and in no promised order. */
public interface RowReader extends Iterator<Row>, AutoCloseable {
  /** The columns of the version being read. */
  List<Column> columns();

  @Override
  void close();
}
