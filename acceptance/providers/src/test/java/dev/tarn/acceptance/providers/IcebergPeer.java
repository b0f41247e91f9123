package dev.tarn.acceptance.providers;

import dev.tarn.api.CatalogDefinition;
import dev.tarn.api.Name;
import java.io.Closeable;
import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.apache.hadoop.conf.Configuration;
import org.apache.iceberg.CatalogUtil;
import org.apache.iceberg.PartitionField;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Table;
import org.apache.iceberg.catalog.Catalog;
import org.apache.iceberg.catalog.Namespace;
import org.apache.iceberg.catalog.SupportsNamespaces;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.catalog.ViewCatalog;
import org.apache.iceberg.types.Types;

/** One of Iceberg's own catalogs. */
record IcebergPeer(Catalog catalog) implements Peer {
  /** The catalog that a definition's backend is, reached without Tarn. */
  static IcebergPeer behind(CatalogDefinition definition) {
    Map<String, String> given = definition.properties();
    return open(
        given.getOrDefault("catalog-backend-name", given.get("catalog-backend")),
        Map.of(
            "type",
            given.get("catalog-backend"),
            "uri",
            given.get("uri"),
            "warehouse",
            given.get("warehouse"),
            "jdbc.user",
            SqlService.USER,
            "jdbc.password",
            SqlService.PASSWORD,
            "jdbc.schema-version",
            "V1"));
  }

  /** A catalog of Tarn's, reached through Iceberg's REST protocol. */
  static IcebergPeer through(Name catalog) {
    return open(
        "tarn",
        Map.of(
            "type",
            "rest",
            "uri",
            SharedServers.SERVER.url() + "/iceberg",
            "warehouse",
            catalog.last()));
  }

  private static IcebergPeer open(String name, Map<String, String> settings) {
    Map<String, String> all = new HashMap<>(settings);
    all.put("io-impl", "org.apache.iceberg.hadoop.HadoopFileIO");
    return new IcebergPeer(CatalogUtil.buildIcebergCatalog(name, all, new Configuration()));
  }

  static Schema schemaOf(String column) {
    return new Schema(Types.NestedField.optional(1, column, Types.IntegerType.get()));
  }

  ViewCatalog viewCatalog() {
    return (ViewCatalog) catalog;
  }

  @Override
  public List<String> schemas() {
    return ((SupportsNamespaces) catalog)
        .listNamespaces().stream().map(Namespace::toString).toList();
  }

  @Override
  public void createSchema(String schema) {
    ((SupportsNamespaces) catalog).createNamespace(Namespace.of(schema));
  }

  @Override
  public void dropSchema(String schema) {
    ((SupportsNamespaces) catalog).dropNamespace(Namespace.of(schema));
  }

  @Override
  public List<String> members(String schema) {
    return catalog.listTables(Namespace.of(schema)).stream().map(TableIdentifier::name).toList();
  }

  @Override
  public void createMember(String schema, String name, String column) {
    catalog.createTable(TableIdentifier.of(schema, name), schemaOf(column));
  }

  @Override
  public Seen table(String schema, String name) {
    Table table = catalog.loadTable(TableIdentifier.of(schema, name));
    return new Seen(
        table.properties().get("comment"),
        table.schema().columns().stream()
            .map(
                field ->
                    new Field(
                        field.name(), field.type().toString(), field.isOptional(), field.doc()))
            .toList(),
        List.of(),
        table.spec().fields().stream().map(PartitionField::name).toList());
  }

  @Override
  public void createView(String schema, String view, String sql) {
    viewCatalog()
        .buildView(TableIdentifier.of(schema, view))
        .withSchema(schemaOf("one"))
        .withDefaultNamespace(Namespace.of(schema))
        .withQuery("spark", sql)
        .create();
  }

  @Override
  public Map<String, String> views(String schema) {
    return viewCatalog().listViews(Namespace.of(schema)).stream()
        .collect(
            Collectors.toMap(
                TableIdentifier::name, name -> viewCatalog().loadView(name).sqlFor("spark").sql()));
  }

  @Override
  public void close() throws IOException {
    ((Closeable) catalog).close();
  }
}
