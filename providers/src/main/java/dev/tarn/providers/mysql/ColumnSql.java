package dev.tarn.providers.mysql;

import dev.tarn.api.ColumnChange;
import dev.tarn.api.type.Column;
import dev.tarn.api.type.Expression;
import dev.tarn.api.type.Type;
import dev.tarn.providers.jdbc.Defaults;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A column's definition, in the clauses that SHOW CREATE TABLE prints. MySQL changes a column by
 * defining it anew, so what Tarn has no word for, such as ON UPDATE or a collation, is carried
 * here.
 */
final class ColumnSql {
  private static final Pattern QUOTED =
      Pattern.compile("\\(?(?:_\\w+)?('(?:[^'\\\\]|''|\\\\.)*+')\\)?", Pattern.DOTALL);
  private static final Pattern HAS_CHARSET =
      Pattern.compile("(?i)(\\w*char|\\w*text|enum|set)\\b.*", Pattern.DOTALL);

  private String name;
  private String type;
  private String charset = "";
  private String others = "";
  private String nullability = "";
  private @Nullable String defaultValue;
  private boolean autoIncrement;
  private @Nullable String comment;
  private String check = "";

  private ColumnSql(String name, String type) {
    this.name = name;
    this.type = type;
  }

  static ColumnSql of(Column column) {
    ColumnSql sql = new ColumnSql(column.name(), MySqlTypes.write(column.type(), column.name()));
    // A key's columns are NOT NULL by themselves, and MySQL refuses to be told otherwise.
    sql.nullability =
        !column.nullable()
            ? " NOT NULL"
            : column.type().kind() == Type.Kind.TIMESTAMP ? " NULL" : "";
    sql.setDefault(column.defaultValue());
    sql.autoIncrement = column.autoIncrement();
    sql.comment = column.comment();
    return sql;
  }

  /** The columns in what SHOW CREATE TABLE prints. */
  static List<ColumnSql> allIn(String createTable) {
    String body =
        SqlText.split(createTable, ' ').stream()
            .filter(word -> word.startsWith("("))
            .findFirst()
            .orElseThrow();
    return SqlText.split(body.substring(1, body.lastIndexOf(')')), ',').stream()
        .filter(part -> part.startsWith("`"))
        .map(part -> parse(new ArrayDeque<>(SqlText.split(part, ' '))))
        .toList();
  }

  private static ColumnSql parse(Deque<String> words) {
    ColumnSql sql = new ColumnSql(SqlText.unquote(words.pop()), words.pop());
    while (!words.isEmpty()) {
      String word = words.pop();
      switch (word) {
        case "unsigned", "zerofill" -> sql.type += " " + word;
        case "CHARACTER" -> sql.charset += " CHARACTER " + words.pop() + " " + words.pop();
        case "COLLATE" -> sql.charset += " COLLATE " + words.pop();
        case "NOT" -> sql.nullability = " NOT " + words.pop();
        case "NULL" -> sql.nullability = " NULL";
        case "DEFAULT" -> sql.defaultValue = words.pop();
        case "AUTO_INCREMENT" -> sql.autoIncrement = true;
        case "COMMENT" -> sql.comment = SqlText.unquote(words.pop());
        case "CHECK" -> sql.check = " CHECK " + words.pop();
        default -> sql.others += " " + word;
      }
    }
    if ("NULL".equals(sql.defaultValue)) {
      sql.defaultValue = null;
    }
    return sql;
  }

  String name() {
    return name;
  }

  /** The type, with its character set if that is not the table's. */
  String type() {
    return type + charset;
  }

  ColumnSql copy() {
    ColumnSql copy = new ColumnSql(name, type);
    copy.charset = charset;
    copy.others = others;
    copy.nullability = nullability;
    copy.defaultValue = defaultValue;
    copy.autoIncrement = autoIncrement;
    copy.comment = comment;
    copy.check = check;
    return copy;
  }

  Column describe() {
    Type read = MySqlTypes.read(type);
    return Column.of(name, read, comment)
        .withNullable(!nullability.contains("NOT"))
        .withDefaultValue(defaultValue == null ? null : defaultOf(defaultValue, read))
        .withAutoIncrement(autoIncrement);
  }

  /** Applies a change to the definition, which a move leaves as it is. */
  void apply(ColumnChange change) {
    if (change instanceof ColumnChange.RenameColumn rename) {
      check = check.replace(SqlText.name(name), SqlText.name(rename.newName()));
      name = rename.newName();
    } else if (change instanceof ColumnChange.UpdateColumnType update) {
      type = MySqlTypes.write(update.type(), name);
      charset = HAS_CHARSET.matcher(type).matches() ? charset : "";
    } else if (change instanceof ColumnChange.UpdateColumnComment update) {
      comment = update.comment();
    } else if (change instanceof ColumnChange.UpdateColumnNullability update) {
      nullability = update.nullable() ? " NULL" : " NOT NULL";
    } else if (change instanceof ColumnChange.UpdateColumnDefault update) {
      setDefault(update.value());
    } else if (change instanceof ColumnChange.UpdateColumnAutoIncrement update) {
      autoIncrement = update.autoIncrement();
    }
  }

  String definition() {
    return SqlText.name(name)
        + " "
        + type
        + charset
        + others
        + nullability
        + (defaultValue == null ? "" : " DEFAULT " + defaultValue)
        + (autoIncrement ? " AUTO_INCREMENT" : "")
        + (comment == null ? "" : " COMMENT " + SqlText.text(comment))
        + check;
  }

  private void setDefault(@Nullable Expression value) {
    defaultValue = value == null ? null : Defaults.write(value, name, SqlText::text);
    // MySQL gives a text or a blob a default only as an expression.
    if (defaultValue != null
        && defaultValue.startsWith("'")
        && type.matches("(?i)\\w*(text|blob|json)")) {
      defaultValue = "(" + defaultValue + ")";
    }
  }

  private static Expression defaultOf(String sql, Type type) {
    if (type.equals(Type.BOOLEAN) && sql.matches("b?'?[01]'?")) {
      return new Expression.Literal(type, Boolean.toString(sql.contains("1")));
    }
    Matcher quoted = QUOTED.matcher(sql);
    if (quoted.matches()) {
      return new Expression.Literal(type, SqlText.unquote(quoted.group(1)));
    }
    // MySQL puts an expression in two pairs of brackets, and MariaDB in one.
    String bare = sql;
    while (bare.startsWith("(") && bare.endsWith(")") && SqlText.split(bare, ' ').size() == 1) {
      bare = bare.substring(1, bare.length() - 1);
    }
    return Defaults.read(bare, type);
  }
}
