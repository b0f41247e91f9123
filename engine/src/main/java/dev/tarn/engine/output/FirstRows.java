package dev.tarn.engine.output;

import dev.tarn.api.rows.Row;
import java.util.Iterator;
import java.util.function.LongConsumer;

/** Rows up to a limit. */
public final class FirstRows implements Iterator<Row> {
  private final Iterator<Row> rows;
  private final long limit;
  private final LongConsumer counter;
  private long count;

  /** {@code counter} hears the number of each row that is taken. */
  public FirstRows(Iterator<Row> rows, long limit, LongConsumer counter) {
    this.rows = rows;
    this.limit = limit;
    this.counter = counter;
  }

  @Override
  public boolean hasNext() {
    return count < limit && rows.hasNext();
  }

  @Override
  public Row next() {
    counter.accept(++count);
    return rows.next();
  }
}
