package dev.tarn.formats.rows;

import dev.tarn.api.rows.PendingTable;
import dev.tarn.api.rows.Row;
import java.util.Iterator;

/** A pending table that takes files as well as rows. */
public interface NewTable extends PendingTable {
  /** As {@link #create}. */
  <E extends Exception> Created fill(Contents<E> contents) throws E;

  @Override
  default Created create(Iterator<Row> rows) {
    return fill(writer -> writer.addRows(rows));
  }
}
