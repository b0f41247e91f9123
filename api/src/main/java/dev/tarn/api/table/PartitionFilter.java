package dev.tarn.api.table;

import java.util.List;
import java.util.Map;

/**
 * A condition on a table's partition columns, whose names have no case. Values are text, and are
 * compared as the column's type has it: numbers, dates and timestamps as such, and all else by code
 * points. As in SQL, a null meets neither a comparison nor its negation.
 */
public sealed interface PartitionFilter {
  PartitionFilter ALL = new And(List.of());

  /**
   * Reads a condition such as {@code day >= '2030-01-01' AND region IN ('eu', 'us')}. It may have
   * comparisons, BETWEEN, IN, LIKE, IS NULL, NOT, AND, OR and brackets. Blank text is {@link #ALL}.
   */
  static PartitionFilter parse(String text) {
    return new PartitionFilterParser(text).parse();
  }

  /** The partitions that have these values in some of their columns. */
  static PartitionFilter of(Map<String, String> values) {
    return new And(
        values.entrySet().stream()
            .<PartitionFilter>map(
                each -> new Compare(each.getKey(), Operator.EQUAL, each.getValue()))
            .toList());
  }

  /** All of some conditions. */
  record And(List<PartitionFilter> parts) implements PartitionFilter {
    public And {
      parts = List.copyOf(parts);
    }
  }

  /** Any of some conditions. */
  record Or(List<PartitionFilter> parts) implements PartitionFilter {
    public Or {
      parts = List.copyOf(parts);
    }
  }

  /** The opposite of a condition. */
  record Not(PartitionFilter part) implements PartitionFilter {}

  /** A column against a value. To equal {@code __HIVE_DEFAULT_PARTITION__} is to be null. */
  record Compare(String column, Operator operator, String value) implements PartitionFilter {}

  /** A column has one of some values. */
  record In(String column, List<String> values) implements PartitionFilter {
    public In {
      values = List.copyOf(values);
    }
  }

  /**
   * A column's text fits a pattern, in which {@code %} is any text, {@code _} is any character, and
   * a backslash makes the next character mean itself.
   */
  record Like(String column, String pattern) implements PartitionFilter {}

  /** A column is null. */
  record IsNull(String column) implements PartitionFilter {}

  /** How a column's value must stand to the given one. */
  enum Operator {
    LESS,
    AT_MOST,
    EQUAL,
    AT_LEAST,
    GREATER
  }
}
