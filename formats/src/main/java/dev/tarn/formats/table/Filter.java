package dev.tarn.formats.table;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tarn.api.error.InvalidArgumentException;
import dev.tarn.api.rows.Row;
import dev.tarn.api.type.Column;
import java.util.Arrays;
import java.util.List;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * A condition on rows, by which files are passed over. It may keep a file that has no such row, and
 * never drops one that has.
 */
public sealed interface Filter {
  Filter ALL = new And(List.of());
  Filter NONE = new Or(List.of());

  static Filter and(Filter... parts) {
    return new And(List.of(parts));
  }

  static Filter or(Filter... parts) {
    return new Or(List.of(parts));
  }

  /**
   * The condition with only such constants as their columns can hold exactly. A format would round
   * any other, and lose the rows between the two.
   *
   * @throws InvalidArgumentException if it names a column that is not among these
   */
  static Filter fitted(Filter filter, List<Column> columns) {
    return filter.translate(new FilterFitting(columns));
  }

  /** Whether a file with these statistics may have a row that passes. */
  boolean mayMatch(FileStatistics file);

  /** The same condition in a format's own terms. */
  <T> T translate(Translation<T> terms);

  /** A format's terms for each kind of condition. */
  interface Translation<T> {
    T and(List<T> parts);

    T or(List<T> parts);

    T isNull(String column, boolean wanted);

    T compare(String column, Operator operator, Object value);

    /**
     * The same for a {@code Float} or a {@code Double}, where NaN is equal to itself and above all
     * else, and the two zeros are equal. Few formats order them so.
     */
    default T compareFloating(String column, Operator operator, Number value) {
      return isNull(column, false);
    }

    /** The same for a UUID, whose bounds writers order in different ways. */
    default T compareUuid(String column, Operator operator, UUID value) {
      return isNull(column, false);
    }
  }

  /** How a column's value stands to a constant. */
  enum Operator {
    LESS,
    AT_MOST,
    EQUAL,
    AT_LEAST,
    GREATER
  }

  /** All of some conditions. */
  record And(List<Filter> parts) implements Filter {
    @Override
    public boolean mayMatch(FileStatistics file) {
      return parts.stream().allMatch(part -> part.mayMatch(file));
    }

    @Override
    public <T> T translate(Translation<T> terms) {
      return terms.and(parts.stream().map(part -> part.translate(terms)).toList());
    }
  }

  /** Any of some conditions. */
  record Or(List<Filter> parts) implements Filter {
    @Override
    public boolean mayMatch(FileStatistics file) {
      return parts.stream().anyMatch(part -> part.mayMatch(file));
    }

    @Override
    public <T> T translate(Translation<T> terms) {
      return terms.or(parts.stream().map(part -> part.translate(terms)).toList());
    }
  }

  /** A top-level column is null, or if that is not {@code wanted} has a value. */
  record IsNull(String column, boolean wanted) implements Filter {
    @Override
    public boolean mayMatch(FileStatistics file) {
      Long nulls = file.of(column).nulls();
      return nulls == null || (wanted ? nulls > 0 : !nulls.equals(file.rows()));
    }

    @Override
    public <T> T translate(Translation<T> terms) {
      return terms.isNull(column, wanted);
    }
  }

  /**
   * A top-level column against a value. Only one in the class that a {@link Row} has for the
   * column, and that the column could hold, passes over files.
   */
  record Compare(String column, Operator operator, Object value) implements Filter {
    @Override
    public boolean mayMatch(FileStatistics file) {
      if (!new IsNull(column, false).mayMatch(file)) {
        return false;
      }
      FileStatistics.Values known = trusted(file.of(column));
      int lower = known.lower() == null ? -1 : order(known.lower(), value);
      int upper = known.upper() == null ? 1 : order(known.upper(), value);
      if (isFloating() && !known.coverNan() && (operator != Operator.EQUAL || isNan(value))) {
        // The file may hold a NaN that its bounds leave out.
        upper = 1;
      }
      return switch (operator) {
        case LESS -> lower < 0;
        case AT_MOST -> lower <= 0;
        case EQUAL -> lower <= 0 && upper >= 0;
        case AT_LEAST -> upper >= 0;
        case GREATER -> upper > 0;
      };
    }

    @Override
    public <T> T translate(Translation<T> terms) {
      if (isFloating()) {
        return terms.compareFloating(column, operator, (Number) value);
      }
      if (value instanceof UUID uuid) {
        return terms.compareUuid(column, operator, uuid);
      }
      return value instanceof Comparable
          ? terms.compare(column, operator, value)
          : terms.isNull(column, false);
    }

    /** Writers differ on how UUIDs sort, and one that has met a NaN may have any bounds. */
    private FileStatistics.Values trusted(FileStatistics.Values known) {
      return !(value instanceof Comparable)
              || value instanceof UUID
              || (!known.coverNan() && (isNan(known.lower()) || isNan(known.upper())))
          ? FileStatistics.Values.UNKNOWN
          : known;
    }

    private boolean isFloating() {
      return value instanceof Float || value instanceof Double;
    }

    private static boolean isNan(@Nullable Object value) {
      return value instanceof Number number && Double.isNaN(number.doubleValue());
    }

    @SuppressWarnings("unchecked")
    private static int order(Object bound, Object value) {
      if (value instanceof Float || value instanceof Double) {
        // Adding zero makes a negative zero positive.
        return Double.compare(
            ((Number) bound).doubleValue() + 0.0, ((Number) value).doubleValue() + 0.0);
      }
      return bound instanceof String text
          ? Arrays.compareUnsigned(text.getBytes(UTF_8), ((String) value).getBytes(UTF_8))
          : ((Comparable<Object>) bound).compareTo(value);
    }
  }
}
