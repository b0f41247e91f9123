package dev.tarn.formats.paimon;

import dev.tarn.formats.table.Filter;
import java.util.List;
import org.apache.paimon.predicate.Predicate;
import org.apache.paimon.predicate.PredicateBuilder;
import org.apache.paimon.types.RowType;

/**
 * Filters as Paimon's predicates. It knows which of them are safe before the rows of a key are
 * merged.
 */
record PaimonFilters(RowType type) implements Filter.Translation<Predicate> {
  @Override
  public Predicate and(List<Predicate> parts) {
    return parts.isEmpty() ? PredicateBuilder.alwaysTrue() : PredicateBuilder.and(parts);
  }

  @Override
  public Predicate or(List<Predicate> parts) {
    return parts.isEmpty() ? PredicateBuilder.alwaysFalse() : PredicateBuilder.or(parts);
  }

  @Override
  public Predicate isNull(String column, boolean wanted) {
    PredicateBuilder builder = new PredicateBuilder(type);
    return wanted
        ? builder.isNull(builder.indexOf(column))
        : builder.isNotNull(builder.indexOf(column));
  }

  @Override
  public Predicate compare(String column, Filter.Operator operator, Object value) {
    PredicateBuilder builder = new PredicateBuilder(type);
    int field = builder.indexOf(column);
    Object literal = PaimonValues.encode(type.getField(column), value);
    return switch (operator) {
      case LESS -> builder.lessThan(field, literal);
      case AT_MOST -> builder.lessOrEqual(field, literal);
      case EQUAL -> builder.equal(field, literal);
      case AT_LEAST -> builder.greaterOrEqual(field, literal);
      case GREATER -> builder.greaterThan(field, literal);
    };
  }
}
