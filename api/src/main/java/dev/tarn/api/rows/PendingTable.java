package dev.tarn.api.rows;

import dev.tarn.api.error.AlreadyExistsException;
import dev.tarn.api.table.TableInfo;
import dev.tarn.api.type.Column;
import java.util.Iterator;
import java.util.List;

/**
 * A table that comes into being with its first rows, or not at all. Closing it before that deletes
 * what was written for it. If the process dies instead, nothing stands in the way of another try.
 */
public interface PendingTable extends AutoCloseable {
  /** The columns as the table's format keeps them, which the rows have to fit. */
  List<Column> columns();

  /**
   * Writes the rows, and creates the table. Call it once.
   *
   * @throws AlreadyExistsException if something else has taken the name meanwhile
   */
  Created create(Iterator<Row> rows);

  @Override
  void close();

  /** A new table, and the commit of its rows. */
  record Created(TableInfo table, TableRows.Appended appended) {}
}
