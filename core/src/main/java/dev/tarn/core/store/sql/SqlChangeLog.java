package dev.tarn.core.store.sql;

import dev.tarn.core.store.ChangeLog;
import dev.tarn.core.store.LoggedChange;
import java.time.Instant;
import java.util.List;
import java.util.UUID;

/** The change log's queries. */
record SqlChangeLog(SqlReader reader, GroupCommitter writer) implements ChangeLog {
  private static final int BATCH = 5_000;
  private static final String NEWEST_FIRST = " AND position < ? ORDER BY position DESC LIMIT ?";

  @Override
  public long head() {
    return number("SELECT coalesce(max(position), 0) FROM changes");
  }

  @Override
  public List<LoggedChange> after(long position, int limit) {
    return select("position > ? ORDER BY position LIMIT ?", position, limit);
  }

  @Override
  public List<LoggedChange> before(long position, int limit) {
    return select("position > 0" + NEWEST_FIRST, position, limit);
  }

  @Override
  public List<LoggedChange> of(UUID object, long position, int limit) {
    return select("object = ?" + NEWEST_FIRST, object, position, limit);
  }

  @Override
  public long lastCreation(UUID object) {
    return number(
        "SELECT coalesce(max(position), 0) FROM changes WHERE object = ? AND event LIKE ?",
        object,
        "%\"action\":\"CREATE\"%");
  }

  @Override
  public List<LoggedChange> within(UUID object, long position, int limit) {
    return select("object || scope LIKE ?" + NEWEST_FIRST, "%" + object + "%", position, limit);
  }

  @Override
  public boolean trim(Instant oldest, long kept) {
    long head = head();
    long first = number("SELECT coalesce(min(position), 0) FROM changes");
    long end = Math.min(first + BATCH, head);
    long young =
        number(
            "SELECT coalesce(min(position), ?) FROM changes WHERE position < ? AND at >= ?",
            end,
            end,
            oldest);
    long last = Math.min(end - 1, Math.max(young - 1, head - kept));
    return last >= first && writer.write(transaction -> transaction.forget(last)) == BATCH;
  }

  private long number(String sql, Object... parameters) {
    return reader.query(sql, row -> row.getLong(1), parameters).get(0);
  }

  private List<LoggedChange> select(String condition, Object... parameters) {
    return reader.query(
        "SELECT " + Rows.CHANGE + " FROM changes WHERE " + condition, Rows::change, parameters);
  }
}
