package dev.tarn.formats.hive;

import dev.tarn.api.table.PartitionFilter;
import dev.tarn.api.type.Column;
import dev.tarn.api.type.Type;
import dev.tarn.core.hive.PartitionNames;
import dev.tarn.formats.table.Filter;
import java.time.LocalDate;
import java.util.List;
import java.util.Set;

/** A filter on rows as one on partitions. What cannot go there is left out, which keeps more. */
final class PartitionFilters {
  private static final int MOST_LEVELS = 32;

  /** The types whose values the catalog compares exactly as a reader of rows does. */
  private static final Set<Type.Kind> EXACT =
      Set.of(
          Type.Kind.BOOLEAN,
          Type.Kind.BYTE,
          Type.Kind.SHORT,
          Type.Kind.INT,
          Type.Kind.LONG,
          Type.Kind.DECIMAL,
          Type.Kind.DATE,
          Type.Kind.STRING,
          Type.Kind.VARCHAR);

  private PartitionFilters() {}

  static PartitionFilter of(Filter filter, List<Column> keys) {
    return of(
        filter,
        keys.stream().filter(key -> EXACT.contains(key.type().kind())).map(Column::name).toList(),
        MOST_LEVELS);
  }

  private static PartitionFilter of(Filter filter, List<String> keys, int levels) {
    if (filter instanceof Filter.IsNull test && keys.contains(test.column())) {
      PartitionFilter isNull = new PartitionFilter.IsNull(test.column());
      return test.wanted() ? isNull : new PartitionFilter.Not(isNull);
    }
    if (filter instanceof Filter.Compare compare
        && keys.contains(compare.column())
        && isPlain(compare.value())) {
      return new PartitionFilter.Compare(
          compare.column(),
          PartitionFilter.Operator.valueOf(compare.operator().name()),
          compare.value().toString());
    }
    if (filter instanceof Filter.And and && levels > 0) {
      return new PartitionFilter.And(
          and.parts().stream().map(part -> of(part, keys, levels - 1)).toList());
    }
    if (filter instanceof Filter.Or or && levels > 0) {
      return new PartitionFilter.Or(
          or.parts().stream().map(part -> of(part, keys, levels - 1)).toList());
    }
    return PartitionFilter.ALL;
  }

  private static boolean isPlain(Object value) {
    return value instanceof LocalDate date
        ? date.getYear() >= 0 && date.getYear() <= 9999
        : !value.equals(PartitionNames.NULL);
  }
}
