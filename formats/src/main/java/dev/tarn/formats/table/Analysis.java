package dev.tarn.formats.table;

import dev.tarn.api.maintenance.TableStatistics;
import dev.tarn.api.type.Column;
import java.io.IOException;
import java.util.Optional;

/** The statistics of a table's columns, in the files where its format's engines look for them. */
public interface Analysis {
  /** The table's latest version when this was opened. */
  TableVersion version();

  /** The statistics that are stored, whichever version they are of. */
  Optional<TableStatistics> read() throws IOException;

  /** Starts the sketch that {@link #write} stores for a column. Its type must have no parts. */
  Sketch sketch(Column column);

  /** Stores the statistics of {@link #version}, in place of any others. */
  Written write(TableStatistics statistics) throws IOException;

  /**
   * Takes the minimums and maximums, which are values of rows, out of any stale statistics that a
   * vacuum no longer keeps, unless the expiry of their version does that.
   */
  Written forgetBounds(Retention retention) throws IOException;

  /**
   * What storing statistics has done to the table's history.
   *
   * @param version {@link TableVersion#NONE} if the format needs no new one
   */
  record Written(long version, boolean bypassedCatalog) {
    public static final Written NO_VERSION = new Written(TableVersion.NONE, false);
  }

  /** Counts distinct values in a fixed amount of memory. It is for one thread at a time. */
  interface Sketch {
    /** Takes a value as a row holds it. */
    void add(Object value);

    long distinct();
  }
}
