package dev.tarn.api.table;

import static java.util.Objects.requireNonNull;

import dev.tarn.api.type.Expression;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * How a table's rows are arranged.
 *
 * @param partitioning a field for each identity partition, and a call such as {@code day(ts)} or
 *     {@code bucket(16, id)} for each transform
 */
public record Layout(
    List<Expression> partitioning,
    List<SortOrder> sortOrders,
    Distribution distribution,
    List<Index> indexes) {
  public static final Layout NONE = new Layout(List.of(), List.of(), Distribution.NONE, List.of());

  public Layout {
    partitioning = List.copyOf(partitioning);
    sortOrders = List.copyOf(sortOrders);
    requireNonNull(distribution, "distribution");
    indexes = List.copyOf(indexes);
  }

  /** Partitioned by the values of top-level columns, and nothing else. */
  public static Layout partitionedBy(List<String> columns) {
    return new Layout(
        columns.stream().map(Expression::field).toList(), List.of(), Distribution.NONE, List.of());
  }

  /** The top-level columns that are partitions as they are, with no transform, in order. */
  public List<String> partitionColumns() {
    List<String> columns = new ArrayList<>();
    for (Expression partition : partitioning) {
      if (partition instanceof Expression.Field field && field.path().size() == 1) {
        columns.add(field.path().get(0));
      }
    }
    return columns;
  }

  /** One term of the order in which rows are written. */
  public record SortOrder(Expression term, boolean ascending, boolean nullsFirst) {
    public SortOrder {
      requireNonNull(term, "term");
    }
  }

  /** How rows are spread over writers or buckets; a {@code number} of 0 leaves their count open. */
  public record Distribution(Strategy strategy, int number, List<Expression> terms) {
    public static final Distribution NONE = new Distribution(Strategy.NONE, 0, List.of());

    public Distribution {
      requireNonNull(strategy, "strategy");
      terms = List.copyOf(terms);
    }

    /** How a row's place is chosen. */
    public enum Strategy {
      NONE,
      HASH,
      RANGE,
      EVEN
    }
  }

  /** A key over some fields. */
  public record Index(Kind kind, @Nullable String name, List<Expression.Field> fields) {
    public Index {
      requireNonNull(kind, "kind");
      fields = List.copyOf(fields);
    }

    /** What the key promises. */
    public enum Kind {
      PRIMARY_KEY,
      UNIQUE_KEY
    }
  }
}
