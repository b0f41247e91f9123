package dev.tarn.engine.sql;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.collect.Streams;
import dev.tarn.api.type.Column;
import dev.tarn.api.type.Type;
import dev.tarn.formats.table.Filter;
import dev.tarn.formats.table.Filter.Operator;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Turns a condition that DuckDB has pushed into a scan into a filter. What it cannot, passes all.
 */
final class PlanFilters {
  /** A longer list of values costs more to hold against each file than it saves. */
  private static final int MAX_VALUES = 500;

  private PlanFilters() {}

  static Filter of(JsonNode filter, Column column) {
    List<Filter> parts =
        Streams.stream(filter.path("child_filters")).map(part -> of(part, column)).toList();
    return switch (filter.path("filter_type").asText()) {
      case "LEGACY_CONJUNCTION_AND" ->
          new Filter.And(parts.stream().filter(part -> !part.equals(Filter.ALL)).toList());
      case "LEGACY_CONJUNCTION_OR" -> anyOf(parts);
      case "LEGACY_OPTIONAL_FILTER" -> of(filter.path("child_filter"), column);
      case "LEGACY_IS_NULL" -> new Filter.IsNull(column.name(), true);
      case "LEGACY_IS_NOT_NULL" -> new Filter.IsNull(column.name(), false);
      case "LEGACY_IN_FILTER" ->
          anyOf(
              Streams.stream(filter.path("values"))
                  .map(value -> compare(column, Operator.EQUAL, value))
                  .toList());
      case "LEGACY_CONSTANT_COMPARISON" ->
          compare(
              column, operator(filter.path("comparison_type").asText()), filter.path("constant"));
      default -> Filter.ALL;
    };
  }

  private static Filter anyOf(List<Filter> parts) {
    return parts.isEmpty() || parts.size() > MAX_VALUES || parts.contains(Filter.ALL)
        ? Filter.ALL
        : new Filter.Or(parts);
  }

  private static @Nullable Operator operator(String comparison) {
    return switch (comparison) {
      case "COMPARE_LESSTHAN" -> Operator.LESS;
      case "COMPARE_LESSTHANOREQUALTO" -> Operator.AT_MOST;
      case "COMPARE_EQUAL" -> Operator.EQUAL;
      case "COMPARE_GREATERTHANOREQUALTO" -> Operator.AT_LEAST;
      case "COMPARE_GREATERTHAN" -> Operator.GREATER;
      default -> null;
    };
  }

  private static Filter compare(Column column, @Nullable Operator operator, JsonNode constant) {
    Object value = value(constant, column.type());
    return operator == null || value == null
        ? Filter.ALL
        : new Filter.Compare(column.name(), operator, value);
  }

  /** Null unless the constant has the column's own type, and is finite. */
  private static @Nullable Object value(JsonNode constant, Type column) {
    JsonNode value = constant.path("value");
    Type type = ResultTypes.of(constant.path("type"));
    if (value.isMissingNode()
        || value.isNull()
        || SourceTypes.readable(column).filter(type::equals).isEmpty()) {
      return null;
    }
    if (type instanceof Type.Decimal decimal) {
      BigInteger digits =
          value.isObject()
              ? value
                  .path("upper")
                  .bigIntegerValue()
                  .shiftLeft(Long.SIZE)
                  .add(value.path("lower").bigIntegerValue())
              : value.bigIntegerValue();
      return new BigDecimal(digits, decimal.scale());
    }
    if (TimeCounts.isCounted(type)) {
      return TimeCounts.hasValue(type, value.asLong())
          ? TimeCounts.value(type, value.asLong())
          : null;
    }
    return switch (type.kind()) {
      case BOOLEAN -> value.asBoolean();
      case BYTE -> (byte) value.asInt();
      case SHORT -> (short) value.asInt();
      case INT -> value.asInt();
      case LONG -> value.asLong();
      case FLOAT -> value.floatValue();
      case DOUBLE -> value.asDouble();
      case STRING -> value.asText();
      default -> null;
    };
  }
}
