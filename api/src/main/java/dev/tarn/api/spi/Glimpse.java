package dev.tarn.api.spi;

import dev.tarn.api.rows.RowReader;
import dev.tarn.api.rows.TableRows;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A bounded look at a table's files, by a process that has more rights than whoever asked. */
public interface Glimpse {
  /** The current rows. */
  RowReader read();

  /** The versions, newest first. */
  List<Snapshot> snapshots();

  /** A version, with the table's size after it as far as the format tells. */
  record Snapshot(TableRows.Version version, @Nullable Long rows, @Nullable Long bytes) {}

  /**
   * What a look may touch. It also ends when its thread is interrupted.
   *
   * @param confined whether files outside the table's folder are refused, links followed
   * @param bytes the most that the files which it opens may hold together
   */
  record Bounds(boolean confined, long bytes) {}
}
