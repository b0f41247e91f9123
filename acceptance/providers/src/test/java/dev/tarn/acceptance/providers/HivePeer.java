package dev.tarn.acceptance.providers;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.hive.metastore.HiveMetaStoreClient;
import org.apache.hadoop.hive.metastore.TableType;
import org.apache.hadoop.hive.metastore.api.Database;
import org.apache.hadoop.hive.metastore.api.FieldSchema;
import org.apache.hadoop.hive.metastore.api.SerDeInfo;
import org.apache.hadoop.hive.metastore.api.StorageDescriptor;
import org.apache.hadoop.hive.metastore.api.Table;

/** Hive's own client. */
record HivePeer(HiveMetaStoreClient client) implements Peer {
  @Override
  public List<String> schemas() throws Exception {
    return client.getAllDatabases();
  }

  @Override
  public void createSchema(String schema) throws Exception {
    client.createDatabase(new Database(schema, null, null, Map.of()));
  }

  @Override
  public void dropSchema(String schema) throws Exception {
    client.dropDatabase(schema);
  }

  @Override
  public List<String> members(String schema) throws Exception {
    return client.getAllTables(schema);
  }

  @Override
  public void createMember(String schema, String name, String column) throws Exception {
    client.createTable(draft(schema, name, TableType.MANAGED_TABLE, column, "int"));
  }

  @Override
  public Seen table(String schema, String name) throws Exception {
    Table table = client.getTable(schema, name);
    return new Seen(
        table.getParameters().get("comment"),
        table.getSd().getCols().stream()
            .map(field -> new Field(field.getName(), field.getType(), true, field.getComment()))
            .toList(),
        List.of(),
        table.getPartitionKeys().stream().map(FieldSchema::getName).toList());
  }

  @Override
  public void createView(String schema, String name, String sql) throws Exception {
    createView(schema, name, sql, Map.of());
  }

  void createView(String schema, String name, String sql, Map<String, String> parameters)
      throws Exception {
    Table view = draft(schema, name, TableType.VIRTUAL_VIEW, "one", "int");
    view.setViewOriginalText(sql);
    view.setViewExpandedText(sql);
    view.setParameters(parameters);
    client.createTable(view);
  }

  @Override
  public Map<String, String> views(String schema) throws Exception {
    Map<String, String> views = new HashMap<>();
    for (String name : client.getTables(schema, "*", TableType.VIRTUAL_VIEW)) {
      views.put(name, client.getTable(schema, name).getViewExpandedText());
    }
    return views;
  }

  @Override
  public void close() {
    client.close();
  }

  static Table draft(String schema, String name, TableType type, String column, String columnType) {
    StorageDescriptor storage = new StorageDescriptor();
    storage.setCols(List.of(new FieldSchema(column, columnType, null)));
    storage.setSerdeInfo(new SerDeInfo(null, null, new HashMap<>()));
    Table table = new Table();
    table.setDbName(schema);
    table.setTableName(name);
    table.setTableType(type.name());
    table.setSd(storage);
    table.setParameters(new HashMap<>());
    return table;
  }
}
