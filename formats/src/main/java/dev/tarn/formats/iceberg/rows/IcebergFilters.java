package dev.tarn.formats.iceberg.rows;

import dev.tarn.formats.table.Filter;
import java.util.List;
import org.apache.iceberg.Schema;
import org.apache.iceberg.expressions.Expression;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.expressions.Literal;
import org.apache.iceberg.types.Type;

/** Filters as Iceberg's expressions, by which it passes over whole manifests too. */
record IcebergFilters(Schema schema) implements Filter.Translation<Expression> {
  @Override
  public Expression and(List<Expression> parts) {
    return parts.stream().reduce(Expressions.alwaysTrue(), Expressions::and);
  }

  @Override
  public Expression or(List<Expression> parts) {
    return parts.stream().reduce(Expressions.alwaysFalse(), Expressions::or);
  }

  @Override
  public Expression isNull(String column, boolean wanted) {
    return wanted ? Expressions.isNull(column) : Expressions.notNull(column);
  }

  /** Iceberg's bounds leave NaN out, and it puts the negative zero below the other. */
  @Override
  public Expression compareFloating(String column, Filter.Operator operator, Number value) {
    double number = value.doubleValue();
    // A bound on an infinity would not convert to a FLOAT.
    if (!Double.isFinite(number)) {
      return isNull(column, false);
    }
    double least = number == 0 ? -0.0 : number;
    double most = number + 0.0;
    return switch (operator) {
      case LESS -> Expressions.lessThan(column, least);
      case AT_MOST -> Expressions.lessThanOrEqual(column, most);
      case EQUAL ->
          Expressions.and(
              Expressions.greaterThanOrEqual(column, least),
              Expressions.lessThanOrEqual(column, most));
      case AT_LEAST ->
          Expressions.or(Expressions.greaterThanOrEqual(column, least), Expressions.isNaN(column));
      case GREATER ->
          Expressions.or(Expressions.greaterThan(column, most), Expressions.isNaN(column));
    };
  }

  @Override
  public Expression compare(String column, Filter.Operator operator, Object value) {
    Type type = schema.asStruct().fieldType(column);
    Object internal = IcebergValues.internal(type, value);
    if (wrapsRound(type, internal)) {
      return isNull(column, false);
    }
    // A bare number would be taken for microseconds.
    Literal<?> literal =
        type.typeId() == Type.TypeID.TIMESTAMP_NANO
            ? Expressions.nanos((Long) internal)
            : Expressions.lit(internal);
    Expression.Operation operation =
        switch (operator) {
          case LESS -> Expression.Operation.LT;
          case AT_MOST -> Expression.Operation.LT_EQ;
          case EQUAL -> Expression.Operation.EQ;
          case AT_LEAST -> Expression.Operation.GT_EQ;
          case GREATER -> Expression.Operation.GT;
        };
    return Expressions.predicate(operation, column, literal);
  }

  /** Near the end of its type, a value may overflow as Iceberg truncates it or counts its hours. */
  private static boolean wrapsRound(Type type, Object value) {
    if (value instanceof Integer number) {
      return number < Integer.MIN_VALUE / 2;
    }
    if (!(value instanceof Long number)) {
      return false;
    }
    return type.typeId() == Type.TypeID.TIMESTAMP
        ? number < Long.MIN_VALUE / 2 || number > Long.MAX_VALUE / 2
        : number < Long.MIN_VALUE + Integer.MAX_VALUE;
  }
}
