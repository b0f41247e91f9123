package dev.tarn.engine.ddl;

import dev.tarn.api.type.Expression;
import dev.tarn.api.type.Type;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;

/** Reads partitions, such as {@code region, day(ts), bucket(16, id)}. */
public final class PartitionParser {
  private PartitionParser() {}

  public static List<Expression> parse(String text) {
    return SqlText.read(text, sql -> sql.list(() -> partition(sql)));
  }

  private static Expression partition(SqlText sql) {
    List<String> path = sql.path();
    if (path.size() > 1 || !sql.accept('(')) {
      return new Expression.Field(path);
    }
    List<Expression> arguments = sql.list(() -> argument(sql));
    sql.expect(')');
    // Spark writes bucket(16, id) and Trino bucket(id, 16).
    arguments.sort(Comparator.comparing(argument -> argument instanceof Expression.Field));
    return new Expression.Call(function(path.get(0)), arguments);
  }

  private static Expression argument(SqlText sql) {
    return sql.seesNumber()
        ? new Expression.Literal(Type.INT, Integer.toString(sql.number()))
        : new Expression.Field(sql.path());
  }

  /** Spark also has the transforms of time in the plural. */
  private static String function(String name) {
    return name.toLowerCase(Locale.ROOT).replaceFirst("^(year|month|day|hour)s$", "$1");
  }
}
