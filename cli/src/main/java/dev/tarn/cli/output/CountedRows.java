package dev.tarn.cli.output;

import dev.tarn.api.rows.Row;
import dev.tarn.cli.console.Progress;
import java.util.Iterator;

/** Rows up to a limit. */
final class CountedRows implements Iterator<Row> {
  private final Iterator<Row> rows;
  private final long limit;
  private final Progress progress;
  private long count;

  CountedRows(Iterator<Row> rows, long limit, Progress progress) {
    this.rows = rows;
    this.limit = limit;
    this.progress = progress;
  }

  long count() {
    return count;
  }

  @Override
  public boolean hasNext() {
    return count < limit && rows.hasNext();
  }

  @Override
  public Row next() {
    count++;
    progress.row();
    return rows.next();
  }
}
