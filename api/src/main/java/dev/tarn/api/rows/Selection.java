package dev.tarn.api.rows;

import dev.tarn.api.error.InvalidArgumentException;
import dev.tarn.api.type.Column;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * What to read of a table.
 *
 * @param asOf the version to read; null for the latest
 * @param columns the names of top-level columns, in the order that rows are to have; empty for all.
 *     The others are not read from the files, so their types need not be ones that a row can hold.
 */
public record Selection(@Nullable AsOf asOf, List<String> columns) {
  /** Every column of the latest version. */
  public static final Selection ALL = new Selection(null, List.of());

  public Selection {
    columns = List.copyOf(columns);
    Set<String> seen = new HashSet<>();
    for (String column : columns) {
      if (!seen.add(column)) {
        throw new InvalidArgumentException("The column '" + column + "' is selected twice.");
      }
    }
  }

  public Selection withVersion(long version) {
    return withAsOf(AsOf.version(version));
  }

  public Selection withAsOf(@Nullable AsOf asOf) {
    return new Selection(asOf, columns);
  }

  public Selection withColumns(List<String> columns) {
    return new Selection(asOf, columns);
  }

  /**
   * Where the selected columns are among those of the version being read.
   *
   * @throws InvalidArgumentException if one is not there
   */
  public List<Integer> positionsAmong(List<Column> all) {
    if (columns.isEmpty()) {
      return IntStream.range(0, all.size()).boxed().toList();
    }
    List<String> names = all.stream().map(Column::name).toList();
    for (String column : columns) {
      if (!names.contains(column)) {
        throw new InvalidArgumentException(
            "There is no column '%s'. The columns are: %s."
                .formatted(column, String.join(", ", names)));
      }
    }
    return columns.stream().map(names::indexOf).toList();
  }

  /** The selected ones of {@code all}, as by {@link #positionsAmong}. */
  public List<Column> columnsAmong(List<Column> all) {
    return positionsAmong(all).stream().map(all::get).toList();
  }
}
