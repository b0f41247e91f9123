package dev.tarn.formats.parquet;

import dev.tarn.api.type.Column;
import java.util.List;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.apache.parquet.schema.MessageType;
import org.jspecify.annotations.Nullable;

/**
 * How a table's columns are found among a Parquet file's fields, at any depth.
 *
 * @param identify gives ids to the fields of a file that was written without them
 * @param missing gives the value of a column that a file lacks
 * @param keepsEveryDigit whether a time keeps the digits that are beyond its column's precision
 */
public record FieldMatch(
    By by,
    UnaryOperator<MessageType> identify,
    Function<Column, @Nullable Object> missing,
    boolean keepsEveryDigit) {
  public static final FieldMatch BY_NAME =
      new FieldMatch(By.NAME, schema -> schema, column -> null, false);
  public static final FieldMatch BY_ID_OR_NAME =
      new FieldMatch(By.ID_OR_NAME, schema -> schema, column -> null, false);

  /** For files whose writers did not keep to a table's types. */
  public static final FieldMatch LOOSE =
      new FieldMatch(By.NAME, schema -> schema, column -> null, true);

  /** What a column and its field have in common. */
  public enum By {
    /** Their name, ignoring case if no field has it exactly. */
    NAME,
    ID,
    /** Their id, or their name where the fields have no ids. */
    ID_OR_NAME
  }

  /** The position of a column's field, or -1. */
  public int find(Column column, List<Column> fields) {
    if (by == By.ID
        || (by == By.ID_OR_NAME && fields.stream().anyMatch(field -> field.id() != Column.NO_ID))) {
      return position(fields, field -> field.id() == column.id());
    }
    int exact = position(fields, field -> field.name().equals(column.name()));
    return exact >= 0
        ? exact
        : position(fields, field -> field.name().equalsIgnoreCase(column.name()));
  }

  private static int position(List<Column> fields, Predicate<Column> wanted) {
    return IntStream.range(0, fields.size())
        .filter(i -> wanted.test(fields.get(i)))
        .findFirst()
        .orElse(-1);
  }
}
