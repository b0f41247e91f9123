package dev.tarn.engine.sql;

import dev.tarn.formats.table.Filter;
import java.util.List;
import java.util.stream.Stream;

/**
 * What a query needs of a table. More rows do no harm, since the query applies its own conditions.
 *
 * @param positions those of the columns that it reads, ascending
 * @param filter passes at least the rows that it keeps
 * @param rows how many will do, whichever they are
 */
public record Demand(List<Integer> positions, Filter filter, long rows) {
  public static final long ALL_ROWS = Long.MAX_VALUE;

  /** What two uses of one table need together. */
  Demand plus(Demand other) {
    return new Demand(
        Stream.concat(positions.stream(), other.positions.stream()).distinct().sorted().toList(),
        filter.equals(Filter.ALL) || other.filter.equals(Filter.ALL)
            ? Filter.ALL
            : Filter.or(filter, other.filter),
        Math.max(rows, other.rows));
  }
}
