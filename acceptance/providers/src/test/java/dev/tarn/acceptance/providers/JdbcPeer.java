package dev.tarn.acceptance.providers;

import static org.assertj.core.api.Assertions.assertThat;

import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/** A database's driver. MySQL's has databases where PostgreSQL's has schemas. */
record JdbcPeer(SqlService server, boolean hasSchemas) implements Peer {
  @Override
  public List<String> schemas() {
    return server.sql("SELECT schema_name FROM information_schema.schemata");
  }

  @Override
  public void createSchema(String schema) {
    server.sql("CREATE SCHEMA " + schema);
  }

  @Override
  public void dropSchema(String schema) {
    server.sql("DROP SCHEMA " + schema);
  }

  @Override
  public List<String> members(String schema) {
    return server.sql(
        "SELECT table_name FROM information_schema.tables WHERE table_schema = '" + schema + "'");
  }

  @Override
  public void createMember(String schema, String name, String column) {
    server.sql("CREATE TABLE %s.%s (%s int)".formatted(schema, name, column));
  }

  @Override
  public Seen table(String schema, String table) throws SQLException {
    try (Connection connection = server.connect()) {
      DatabaseMetaData metadata = connection.getMetaData();
      String catalog = hasSchemas ? null : schema;
      List<Field> fields = new ArrayList<>();
      for (ResultSet rows = metadata.getColumns(catalog, schema, table, "%"); rows.next(); ) {
        fields.add(
            new Field(
                rows.getString("COLUMN_NAME"),
                rows.getString("TYPE_NAME"),
                rows.getString("IS_NULLABLE").equals("YES"),
                rows.getString("REMARKS")));
      }
      List<String> key = new ArrayList<>();
      for (ResultSet rows = metadata.getPrimaryKeys(catalog, schema, table); rows.next(); ) {
        key.add(rows.getString("COLUMN_NAME"));
      }
      ResultSet found = metadata.getTables(catalog, schema, table, null);
      assertThat(found.next()).as(table + " exists").isTrue();
      return new Seen(found.getString("REMARKS"), fields, key, List.of());
    }
  }

  @Override
  public void createView(String schema, String view, String sql) {
    server.sql("CREATE VIEW %s.%s AS %s".formatted(schema, view, sql));
  }

  @Override
  public Map<String, String> views(String schema) {
    String from = " FROM information_schema.views WHERE table_schema = '" + schema + "'";
    return server.sql("SELECT table_name" + from).stream()
        .collect(
            Collectors.toMap(
                name -> name,
                name ->
                    server
                        .sql("SELECT view_definition" + from + " AND table_name = '" + name + "'")
                        .get(0)));
  }
}
