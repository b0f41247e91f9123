package dev.tarn.providers.mysql;

import dev.tarn.api.Name;
import dev.tarn.api.ObjectKind;
import dev.tarn.providers.jdbc.Database;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Reads {@code information_schema}, which may compare names without regard to case or accents. */
record InformationSchema(Database database) {
  /** The own names of a schema's rows in {@code tables} that meet a condition. */
  List<String> names(Name schema, String condition) {
    return database
        .query(
            ObjectKind.SCHEMA,
            schema,
            "SELECT table_schema, table_name FROM information_schema.tables WHERE table_schema = ? AND "
                + condition,
            List.of(schema.last()),
            row ->
                row.getString(1).equals(schema.last())
                    ? Optional.of(row.getString(2))
                    : Optional.<String>empty())
        .stream()
        .flatMap(Optional::stream)
        .toList();
  }

  /** The rows of {@code view} that are about exactly this table; {@code rest} ends the query. */
  <T> List<T> rows(
      Name table, String columns, String view, String rest, Database.RowMapper<T> mapper) {
    List<String> name = List.of(table.parent().last(), table.last());
    if (MySqlSchemas.isSystem(name.get(0))) {
      return List.of();
    }
    return database
        .query(
            ObjectKind.TABLE,
            table,
            "SELECT %s, table_schema, table_name FROM information_schema.%s WHERE table_schema = ? AND table_name = ? %s"
                .formatted(columns, view, rest),
            name,
            row ->
                List.of(row.getString("table_schema"), row.getString("table_name")).equals(name)
                    ? Optional.of(mapper.read(row))
                    : Optional.<T>empty())
        .stream()
        .flatMap(Optional::stream)
        .toList();
  }

  /** MySQL has an empty comment for none. */
  static @Nullable String comment(@Nullable String stored) {
    return stored == null || stored.isEmpty() ? null : stored;
  }
}
