package dev.tarn.acceptance.providers;

import dev.tarn.api.CatalogDefinition;
import dev.tarn.api.Name;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.paimon.catalog.Catalog;
import org.apache.paimon.catalog.CatalogContext;
import org.apache.paimon.catalog.CatalogFactory;
import org.apache.paimon.catalog.Identifier;
import org.apache.paimon.options.Options;
import org.apache.paimon.schema.Schema;
import org.apache.paimon.table.Table;
import org.apache.paimon.types.DataTypes;
import org.apache.paimon.view.ViewImpl;

/** One of Paimon's own catalogs. */
record PaimonPeer(Catalog catalog, boolean inMetastore) implements Peer {
  /** The catalog that a definition's backend is, reached without Tarn. */
  static PaimonPeer behind(CatalogDefinition definition) {
    Map<String, String> given = definition.properties();
    return open(
        given.get("catalog-backend"),
        given.getOrDefault("uri", ""),
        given.get("warehouse"),
        given.getOrDefault("gravitino.bypass.catalog-key", ""),
        given.containsKey("gravitino.bypass.lock.enabled"));
  }

  /** A catalog of Tarn's, reached through Paimon's REST protocol. */
  static PaimonPeer through(Name catalog) {
    return open("rest", SharedServers.SERVER.url() + "/paimon", catalog.last(), "", false);
  }

  private static PaimonPeer open(
      String backend, String uri, String warehouse, String key, boolean locks) {
    Options options =
        Options.fromMap(
            Map.of(
                "metastore",
                backend,
                "uri",
                uri,
                "warehouse",
                warehouse,
                "catalog-key",
                key,
                "cache-enabled",
                "false",
                "jdbc.user",
                SqlService.USER,
                "jdbc.password",
                SqlService.PASSWORD,
                "token.provider",
                "bear",
                "token",
                "none"));
    options.set("client-pool-size", "1");
    options.set("lock.enabled", Boolean.toString(locks));
    return new PaimonPeer(
        CatalogFactory.createCatalog(CatalogContext.create(options)), backend.equals("hive"));
  }

  @Override
  public List<String> schemas() {
    return catalog.listDatabases();
  }

  @Override
  public void createSchema(String schema) throws Exception {
    catalog.createDatabase(schema, false);
  }

  @Override
  public void dropSchema(String schema) throws Exception {
    catalog.dropDatabase(schema, false, false);
  }

  @Override
  public List<String> members(String schema) throws Exception {
    return catalog.listTables(schema);
  }

  @Override
  public void createMember(String schema, String name, String column) throws Exception {
    catalog.createTable(
        Identifier.create(schema, name),
        Schema.newBuilder().column(column, DataTypes.INT()).option("file.format", "avro").build(),
        false);
  }

  @Override
  public Seen table(String schema, String name) throws Exception {
    Table table = catalog.getTable(Identifier.create(schema, name));
    return new Seen(
        table.comment().orElse(null),
        table.rowType().getFields().stream()
            .map(
                field ->
                    new Field(
                        field.name(),
                        field.type().asSQLString(),
                        field.type().isNullable(),
                        field.description()))
            .toList(),
        table.primaryKeys(),
        table.partitionKeys());
  }

  @Override
  public void createView(String schema, String view, String sql) throws Exception {
    if (inMetastore) {
      // Paimon's own way needs all of Hive's query engine, and stores what this does.
      HivePeer hive = new HivePeer(SharedServers.METASTORE.client());
      hive.createView(schema, view, sql);
      hive.close();
    } else {
      Identifier name = Identifier.create(schema, view);
      catalog.createView(
          name,
          new ViewImpl(
              name,
              List.of(DataTypes.FIELD(0, "one", DataTypes.INT())),
              sql,
              Map.of(),
              null,
              Map.of()),
          false);
    }
  }

  @Override
  public Map<String, String> views(String schema) throws Exception {
    Map<String, String> views = new HashMap<>();
    for (String name : catalog.listViews(schema)) {
      views.put(name, catalog.getView(Identifier.create(schema, name)).query());
    }
    return views;
  }

  @Override
  public void close() throws Exception {
    catalog.close();
  }
}
