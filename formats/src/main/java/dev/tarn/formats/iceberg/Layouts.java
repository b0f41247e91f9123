package dev.tarn.formats.iceberg;

import dev.tarn.api.error.InvalidArgumentException;
import dev.tarn.api.table.Layout;
import dev.tarn.api.table.Layout.Distribution.Strategy;
import dev.tarn.api.type.Expression;
import dev.tarn.api.type.Type;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.iceberg.NullOrder;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Schema;
import org.apache.iceberg.SortDirection;
import org.apache.iceberg.SortOrder;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.transforms.Transform;
import org.apache.iceberg.transforms.Transforms;
import org.apache.iceberg.types.TypeUtil;

/** A layout to and from Iceberg's partition spec, sort order and distribution mode. */
public final class Layouts {
  private static final Pattern SIZED = Pattern.compile("(bucket|truncate)\\[(\\d+)]");

  private Layouts() {}

  public static Layout of(TableMetadata metadata) {
    Schema schema = metadata.schema();
    List<Expression> partitioning =
        metadata.spec().fields().stream()
            .filter(field -> !field.transform().isVoid())
            .map(field -> expression(schema, field.sourceId(), field.transform()))
            .distinct()
            .toList();
    List<Layout.SortOrder> orders =
        metadata.sortOrder().fields().stream()
            .map(
                field ->
                    new Layout.SortOrder(
                        expression(schema, field.sourceId(), field.transform()),
                        field.direction() == SortDirection.ASC,
                        field.nullOrder() == NullOrder.NULLS_FIRST))
            .toList();
    // With no mode set, this is what Iceberg's writers choose.
    String usual = orders.isEmpty() ? (partitioning.isEmpty() ? "none" : "hash") : "range";
    Strategy strategy =
        switch (metadata
            .property(TableProperties.WRITE_DISTRIBUTION_MODE, usual)
            .toLowerCase(Locale.ROOT)) {
          case "hash" -> Strategy.HASH;
          case "range" -> Strategy.RANGE;
          default -> Strategy.NONE;
        };
    return new Layout(
        partitioning, orders, new Layout.Distribution(strategy, 0, List.of()), List.of());
  }

  static PartitionSpec spec(Schema schema, Layout layout) {
    PartitionSpec.Builder spec = PartitionSpec.builderFor(schema);
    for (Expression partition : layout.partitioning()) {
      Applied term = Applied.of(partition);
      switch (term.function()) {
        case "year" -> spec.year(term.column());
        case "month" -> spec.month(term.column());
        case "day" -> spec.day(term.column());
        case "hour" -> spec.hour(term.column());
        case "bucket" -> spec.bucket(term.column(), term.size());
        case "truncate" -> spec.truncate(term.column(), term.size());
        default -> spec.identity(term.column());
      }
    }
    return spec.build();
  }

  static SortOrder sortOrder(Schema schema, Layout layout) {
    SortOrder.Builder order = SortOrder.builderFor(schema);
    for (Layout.SortOrder field : layout.sortOrders()) {
      Applied term = Applied.of(field.term());
      order.sortBy(
          Expressions.transform(
              term.column(),
              Transforms.fromString(
                  term.function() + (term.size() > 0 ? "[" + term.size() + "]" : ""))),
          field.ascending() ? SortDirection.ASC : SortDirection.DESC,
          field.nullsFirst() ? NullOrder.NULLS_FIRST : NullOrder.NULLS_LAST);
    }
    return order.build();
  }

  /** The mode that a layout asks for, if it does not leave that to the writers. */
  static Optional<String> distributionMode(Layout layout) {
    Layout.Distribution distribution = layout.distribution();
    boolean partitioned = !layout.partitioning().isEmpty();
    boolean fits =
        switch (distribution.strategy()) {
          case NONE -> true;
          case HASH -> partitioned;
          case RANGE -> partitioned || !layout.sortOrders().isEmpty();
          case EVEN -> false;
        };
    if (!fits || distribution.number() > 0 || !distribution.terms().isEmpty()) {
      throw new InvalidArgumentException(
          "Iceberg distributes rows by the hash of their partition, or by the range of their partition and sort order, "
              + "and takes no number or columns for that. For buckets, partition by bucket(N, column).");
    }
    return distribution.strategy() == Strategy.NONE
        ? Optional.empty()
        : Optional.of(distribution.strategy().name().toLowerCase(Locale.ROOT));
  }

  private static Expression expression(Schema schema, int sourceId, Transform<?, ?> transform) {
    Map<Integer, Integer> parents = TypeUtil.indexParents(schema.asStruct());
    List<String> path = new ArrayList<>();
    for (Integer id = sourceId; id != null; id = parents.get(id)) {
      path.add(0, schema.findField(id).name());
    }
    Expression field = new Expression.Field(path);
    Matcher sized = SIZED.matcher(transform.toString());
    if (sized.matches()) {
      return Expression.call(
          sized.group(1), new Expression.Literal(Type.INT, sized.group(2)), field);
    }
    return transform.isIdentity() ? field : Expression.call(transform.toString(), field);
  }

  /** One of Iceberg's transforms of a column; {@code size} is 0 for those that take none. */
  private record Applied(String function, int size, String column) {
    static Applied of(Expression term) {
      if (term instanceof Expression.Field field) {
        return new Applied("identity", 0, field.toString());
      }
      if (term instanceof Expression.Call call) {
        String function = call.function().toLowerCase(Locale.ROOT);
        List<Expression> arguments = call.arguments();
        if (function.matches("identity|year|month|day|hour")
            && arguments.size() == 1
            && arguments.get(0) instanceof Expression.Field field) {
          return new Applied(function, 0, field.toString());
        }
        if (function.matches("bucket|truncate")
            && arguments.size() == 2
            && arguments.get(0) instanceof Expression.Literal size
            && size.toString().matches("[1-9]\\d{0,8}")
            && arguments.get(1) instanceof Expression.Field field) {
          return new Applied(function, Integer.parseInt(size.toString()), field.toString());
        }
      }
      throw new InvalidArgumentException(
          "Iceberg cannot partition or sort by %s. It takes a column, its year, month, day or hour, bucket(N, column) and truncate(N, column)."
              .formatted(term));
    }
  }
}
