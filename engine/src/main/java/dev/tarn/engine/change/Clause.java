package dev.tarn.engine.change;

import com.google.common.collect.Streams;
import dev.tarn.api.error.InvalidArgumentException;
import dev.tarn.api.error.UnsupportedException;
import dev.tarn.engine.sql.text.QueryText;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * What to do with the rows for which a condition is true.
 *
 * @param condition null for every row
 * @param values by the position of their column; for {@link Action#ERROR}, the message alone
 */
record Clause(@Nullable QueryText condition, Action action, Map<Integer, QueryText> values) {
  static Clause of(Action action, Map<Integer, QueryText> values) {
    return new Clause(null, action, values);
  }

  /** The values of a SET list. */
  static Map<Integer, QueryText> assignments(Target target, QueryText list) {
    List<QueryText> names = new ArrayList<>();
    List<QueryText> values = new ArrayList<>();
    for (QueryText assignment : new Cursor(list).items()) {
      Cursor cursor = new Cursor(assignment);
      boolean several = cursor.sees("(");
      names.addAll(several ? cursor.list() : List.of(cursor.until("=")));
      cursor.expect("=");
      if (several && !cursor.seesOnlyList()) {
        throw new UnsupportedException(cursor.point("List a value for each column here."));
      }
      values.addAll(several ? cursor.list() : List.of(cursor.rest()));
      requireCount(names.size(), values.size(), assignment);
    }
    return pair(target.positions(names), values, list);
  }

  /** Gives each column its value. */
  static Map<Integer, QueryText> pair(
      List<Integer> positions, List<QueryText> values, QueryText place) {
    requireCount(positions.size(), values.size(), place);
    return Streams.zip(positions.stream(), values.stream(), Map::entry)
        .collect(Collectors.toMap(Map.Entry::getKey, Map.Entry::getValue));
  }

  static void requireCount(int columns, int values, QueryText place) {
    if (columns != values) {
      throw new InvalidArgumentException(
          place.pointAt(
              0,
              "The number of values, %s, is not that of the columns, %s. Name the columns that they are for."
                  .formatted(values, columns)));
    }
  }

  static boolean isDefault(QueryText value) {
    return value.tokens().size() == 1 && value.has(0, "DEFAULT");
  }
}
