package dev.tarn.providers.postgresql;

import dev.tarn.api.Name;
import dev.tarn.api.ObjectKind;
import dev.tarn.api.ObjectRef;
import dev.tarn.api.table.Layout;
import dev.tarn.api.type.Column;
import dev.tarn.api.type.Expression;
import dev.tarn.api.type.Type;
import dev.tarn.providers.jdbc.Database;
import dev.tarn.providers.jdbc.Defaults;
import dev.tarn.providers.jdbc.SqlColumn;
import dev.tarn.providers.jdbc.SqlTables;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads tables and views from the system catalogs, where a name is never a pattern. */
record Relations(Database database) {
  static final String TABLES = "rpf";
  static final String VIEWS = "vm";

  private static final String FROM =
      " FROM pg_catalog.pg_class c JOIN pg_catalog.pg_namespace n ON n.oid = c.relnamespace WHERE strpos(?, c.relkind::text) > 0 AND n.nspname = ?::text AND "
          + PostgresSchemas.IS_USERS;
  private static final String COLUMNS =
      """
      SELECT attname, format_type(atttypid, atttypmod), attnotnull, col_description(attrelid, attnum),
        CASE WHEN attgenerated = '' THEN pg_get_expr(adbin, adrelid) END, attidentity <> ''
      FROM pg_catalog.pg_attribute LEFT JOIN pg_catalog.pg_attrdef ON adrelid = attrelid AND adnum = attnum
      WHERE attrelid = ?::oid AND attnum > 0 AND NOT attisdropped ORDER BY attnum
      """;

  /** A unique index with a condition or an expression promises less than a key does. */
  private static final String KEYS =
      """
      SELECT c.relname, indisprimary, attname
      FROM pg_catalog.pg_index JOIN pg_catalog.pg_class c ON c.oid = indexrelid
        CROSS JOIN unnest(indkey::smallint[]) WITH ORDINALITY AS k(number, place)
        JOIN pg_catalog.pg_attribute ON attrelid = indrelid AND attnum = k.number
      WHERE indrelid = ?::oid AND indisunique AND indisvalid AND indpred IS NULL AND indexprs IS NULL AND place <= indnkeyatts
      ORDER BY indisprimary DESC, c.relname, place
      """;

  private static final Pattern CAST_TEXT =
      Pattern.compile("'((?:[^']|'')*+)'::[\\w .\"]+(?:\\([\\d,]+\\)[a-z ]*)?(?:\\[])?");

  /** A row of {@code pg_class}; {@code sql} is a view's query. */
  record Relation(
      String oid, String kind, String owner, @Nullable String comment, @Nullable String sql) {
    /** What DROP and COMMENT call it. */
    String keyword() {
      return switch (kind) {
        case "f" -> "FOREIGN TABLE";
        case "v" -> "VIEW";
        case "m" -> "MATERIALIZED VIEW";
        default -> "TABLE";
      };
    }
  }

  List<String> names(String kinds, Name schema) {
    return database.query(
        ObjectKind.SCHEMA,
        schema,
        "SELECT c.relname" + FROM,
        List.of(kinds, schema.last()),
        row -> row.getString(1));
  }

  Optional<Relation> find(String kinds, Name name) {
    return database
        .query(
            ObjectKind.TABLE,
            name,
            "SELECT c.oid, c.relkind, pg_get_userbyid(c.relowner), obj_description(c.oid, 'pg_class'), pg_get_viewdef(c.oid, true)"
                + FROM
                + " AND c.relname = ?::text",
            List.of(kinds, name.parent().last(), name.last()),
            row ->
                new Relation(
                    row.getString(1),
                    row.getString(2),
                    row.getString(3),
                    row.getString(4),
                    row.getString(5)))
        .stream()
        .findFirst();
  }

  List<Column> columns(Name name, Relation relation) {
    return database.query(
        ObjectKind.TABLE,
        name,
        COLUMNS,
        List.of(relation.oid()),
        row -> {
          Type type = PostgresTypes.read(row.getString(2));
          String value = row.getString(5);
          boolean serial = value != null && value.matches("nextval\\('.*'::regclass\\)");
          return Column.of(row.getString(1), type, row.getString(4))
              .withNullable(!row.getBoolean(3))
              .withDefaultValue(value == null || serial ? null : defaultOf(value, type))
              .withAutoIncrement(serial || row.getBoolean(6));
        });
  }

  List<SqlColumn> readColumns(ObjectRef relation) {
    return database.query(
        relation.kind(),
        relation.name(),
        """
        SELECT attname, format_type(atttypid, atttypmod), NOT attnotnull, attndims > 1 FROM pg_catalog.pg_attribute
        WHERE attrelid = ?::regclass AND attnum > 0 AND NOT attisdropped ORDER BY attnum
        """,
        List.of(Quotes.relation(relation.name())),
        row ->
            PostgresColumn.of(
                row.getString(1), row.getString(2), row.getBoolean(3), row.getBoolean(4)));
  }

  Layout keys(Name name, Relation relation) {
    return SqlTables.layout(
        database.query(
            ObjectKind.TABLE,
            name,
            KEYS,
            List.of(relation.oid()),
            row -> new SqlTables.KeyPart(row.getString(1), row.getBoolean(2), row.getString(3))));
  }

  /** The names of the keys that are indexes with no constraint, and so are dropped as indexes. */
  List<String> bareIndexes(Name name, Relation relation) {
    return database.query(
        ObjectKind.TABLE,
        name,
        """
        SELECT relname FROM pg_catalog.pg_index JOIN pg_catalog.pg_class c ON c.oid = indexrelid WHERE indrelid = ?::oid
        AND NOT EXISTS (SELECT FROM pg_catalog.pg_constraint WHERE conindid = indexrelid AND conrelid = indrelid AND contype IN ('p', 'u'))
        """,
        List.of(relation.oid()),
        row -> row.getString(1));
  }

  private static @Nullable Expression defaultOf(String sql, Type type) {
    Matcher text = CAST_TEXT.matcher(sql);
    if (text.matches()) {
      return new Expression.Literal(type, text.group(1).replace("''", "'"));
    }
    return sql.startsWith("NULL::") ? null : Defaults.read(sql, type);
  }
}
