package dev.tarn.engine.ddl;

import dev.tarn.api.ColumnChange;
import dev.tarn.api.type.Position;
import java.util.List;
import java.util.Optional;
import java.util.function.BiFunction;

/**
 * Reads changes to columns. Each starts with a path, such as {@code address.city}, and most may
 * come several at a time, separated by commas.
 */
public final class ChangeParser {
  private ChangeParser() {}

  /** {@code path type [NOT NULL] [COMMENT 'text'] [position]} */
  public static List<ColumnChange> additions(String text) {
    return each(
        text,
        (path, sql) ->
            new ColumnChange.AddColumn(
                path.subList(0, path.size() - 1),
                new ColumnParser(sql).declaration(path.get(path.size() - 1)),
                position(sql).orElse(Position.LAST)));
  }

  /** {@code path=name}, or {@code path TO name} */
  public static List<ColumnChange> renamings(String text) {
    return each(
        text,
        (path, sql) -> {
          if (!sql.accept("TO")) {
            sql.expect('=');
          }
          return new ColumnChange.RenameColumn(path, sql.name());
        });
  }

  /** {@code path} */
  public static List<ColumnChange> drops(String text) {
    return each(text, (path, sql) -> new ColumnChange.DropColumn(path, false));
  }

  /** {@code path type} */
  public static List<ColumnChange> retypings(String text) {
    return each(
        text, (path, sql) -> new ColumnChange.UpdateColumnType(path, new ColumnParser(sql).type()));
  }

  /** {@code path position} */
  public static List<ColumnChange> moves(String text) {
    return each(
        text,
        (path, sql) ->
            new ColumnChange.MoveColumn(
                path,
                position(sql).orElseThrow(() -> sql.expected("FIRST, LAST, BEFORE or AFTER"))));
  }

  /** {@code path} */
  public static List<ColumnChange> nullability(String text, boolean nullable) {
    return each(text, (path, sql) -> new ColumnChange.UpdateColumnNullability(path, nullable));
  }

  /** {@code path=text}, where the text runs to the end, and an empty one removes the comment. */
  public static List<ColumnChange> comment(String text) {
    return each(
        text,
        (path, sql) -> {
          sql.expect('=');
          String comment = sql.rest();
          return new ColumnChange.UpdateColumnComment(path, comment.isEmpty() ? null : comment);
        });
  }

  private static List<ColumnChange> each(
      String text, BiFunction<List<String>, SqlText, ColumnChange> change) {
    return SqlText.read(text, sql -> sql.list(() -> change.apply(sql.path(), sql)));
  }

  private static Optional<Position> position(SqlText sql) {
    if (sql.accept("FIRST")) {
      return Optional.of(Position.FIRST);
    }
    if (sql.accept("LAST")) {
      return Optional.of(Position.LAST);
    }
    if (sql.accept("BEFORE")) {
      return Optional.of(Position.before(sql.name()));
    }
    return sql.accept("AFTER") ? Optional.of(Position.after(sql.name())) : Optional.empty();
  }
}
