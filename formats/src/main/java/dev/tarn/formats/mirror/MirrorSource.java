package dev.tarn.formats.mirror;

import dev.tarn.api.error.UnsupportedException;
import dev.tarn.api.table.TableInfo;
import dev.tarn.core.format.TableState;
import java.io.IOException;

/** A format whose tables can be mirrored. */
public interface MirrorSource {
  String format();

  /**
   * Text that differs once the table's rows or columns have changed. Every load asks, so it is
   * cheap.
   */
  String stamp(TableState state);

  /**
   * The table up to now, or up to {@code state} if the catalog decides that.
   *
   * @throws UnsupportedException with a clause that gives the reason and the way out
   */
  SourceHistory open(TableInfo table, TableState state) throws IOException;
}
