package dev.tarn.engine.change;

import dev.tarn.api.type.Column;
import dev.tarn.formats.table.Filter;
import java.util.List;
import java.util.stream.IntStream;

/** Leaves out of a filter the columns that files do not yet have as the filter knows them. */
record StoredFilter(List<Column> stored, List<Column> evolved)
    implements Filter.Translation<Filter> {
  @Override
  public Filter and(List<Filter> parts) {
    return new Filter.And(parts.stream().filter(part -> !part.equals(Filter.ALL)).toList());
  }

  @Override
  public Filter or(List<Filter> parts) {
    return parts.contains(Filter.ALL) ? Filter.ALL : new Filter.Or(parts);
  }

  @Override
  public Filter isNull(String column, boolean wanted) {
    return isStored(column) ? new Filter.IsNull(column, wanted) : Filter.ALL;
  }

  @Override
  public Filter compare(String column, Filter.Operator operator, Object value) {
    return isStored(column) ? new Filter.Compare(column, operator, value) : Filter.ALL;
  }

  private boolean isStored(String name) {
    return IntStream.range(0, stored.size())
        .anyMatch(
            i ->
                stored.get(i).name().equals(name)
                    && stored.get(i).type().equals(evolved.get(i).type()));
  }
}
