package dev.tarn.providers.hive;

import dev.tarn.api.Name;
import dev.tarn.api.ObjectKind;
import dev.tarn.api.error.InvalidArgumentException;
import dev.tarn.api.error.UnsupportedException;
import dev.tarn.api.table.TableDefinition;
import dev.tarn.api.type.Column;
import dev.tarn.core.format.Alteration;
import dev.tarn.core.format.StoredValues;
import dev.tarn.core.source.Found;
import dev.tarn.core.source.SourceTables;
import dev.tarn.formats.storage.StrayFiles;
import dev.tarn.storage.Location;
import dev.tarn.storage.Storage;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import org.apache.hadoop.hive.metastore.api.EnvironmentContext;
import org.apache.hadoop.hive.metastore.api.Table;

/** A metastore's tables. Those of Iceberg and Paimon load, but are listed only if asked for. */
record HiveTables(Metastore metastore, Storage storage, boolean listsAll) implements SourceTables {
  /** With LIKE, since some of a metastore's databases cannot compare long texts otherwise. */
  static final String IS_LAKEHOUSE =
      "hive_filter_field_params__table_type like \"ICEBERG\" or hive_filter_field_params__table_type like \"PAIMON\"";

  @Override
  public List<String> names(Name schema) {
    return metastore.ask(
        ObjectKind.SCHEMA,
        schema,
        client -> {
          Set<String> names = new HashSet<>(client.get_all_tables(schema.last()));
          client.get_tables_by_type(schema.last(), "*", HiveViews.TYPE).forEach(names::remove);
          if (!listsAll) {
            client
                .get_table_names_by_filter(schema.last(), IS_LAKEHOUSE, (short) -1)
                .forEach(names::remove);
          }
          return List.copyOf(names);
        });
  }

  @Override
  public Optional<Found<TableDefinition>> find(Name name) {
    return metastore
        .find(name)
        .filter(table -> !Parameters.isView(table))
        .map(table -> Parameters.found(table, TableReader.describe(table)));
  }

  @Override
  public void create(Name name, TableDefinition definition) {
    Table table = TableWriter.create(name, definition);
    metastore.act(ObjectKind.TABLE, name, client -> client.create_table(table));
  }

  @Override
  public void register(Name name, TableDefinition definition) {
    create(name, definition);
  }

  /** Metastore 4 turns a managed table into an external one that it purges. */
  @Override
  public boolean isManaged(TableDefinition table) {
    return TableReader.MANAGED.equals(table.properties().get(TableReader.TYPE))
        || "true".equalsIgnoreCase(table.properties().get("external.table.purge"));
  }

  @Override
  public void alter(Name name, Name target, Function<TableDefinition, Alteration> plan) {
    Table table = metastore.load(ObjectKind.TABLE, name);
    TableDefinition before = TableReader.describe(table);
    Alteration alteration = plan.apply(before);
    Map<String, String> parameters = Parameters.of(table);
    // Writing these back whole could undo a commit that came in between.
    if (parameters.containsKey(Parameters.TABLE_TYPE)
        || "true".equalsIgnoreCase(parameters.get("transactional"))) {
      throw new UnsupportedException(
          "%s is a transactional, Iceberg or Paimon table. Change it in its engine, or through a lakehouse catalog on this metastore."
              .formatted(name.display()));
    }
    if (!alteration.changes().isEmpty() && TableReader.foreignFormat(table).isPresent()) {
      throw new UnsupportedException(
          "Spark keeps the columns of %s by itself. Change them in Spark."
              .formatted(name.display()));
    }
    TableWriter.alter(name, table, before, alteration);
    if (!alteration.changes().isEmpty()) {
      requireSameValues(name, table, before, alteration);
    }
    metastore.replace(ObjectKind.TABLE, name, target, table);
  }

  @Override
  public void drop(Name name, boolean purge) {
    if (purge && !isManaged(TableReader.describe(metastore.load(ObjectKind.TABLE, name)))) {
      throw new UnsupportedException(
          "%s is an external table, whose files the metastore does not delete. Drop it without purge."
              .formatted(name.display()));
    }
    EnvironmentContext context = new EnvironmentContext(Map.of("ifPurge", Boolean.toString(purge)));
    metastore.act(
        ObjectKind.TABLE,
        name,
        client ->
            client.drop_table_with_environment_context(
                Metastore.database(name), name.last(), true, context));
  }

  /** Changing columns rewrites no file. */
  private void requireSameValues(
      Name name, Table table, TableDefinition before, Alteration alteration) {
    Optional<String> harm =
        new StoredValues(FileFormat.matching(table), alteration.changes())
            .harm(inFiles(before), inFiles(alteration.result()));
    if (harm.isPresent() && mayHoldRows(name, table, before)) {
      throw new InvalidArgumentException(
          "This could change the values in the files of %s: %s. Add a column at the end, or copy the rows to a new table."
              .formatted(name.display(), harm.get()));
    }
  }

  private boolean mayHoldRows(Name name, Table table, TableDefinition definition) {
    if (table.getPartitionKeysSize() > 0
        && metastore.ask(
            ObjectKind.TABLE,
            name,
            client ->
                !client
                    .get_partition_names(Metastore.database(name), name.last(), (short) 1)
                    .isEmpty())) {
      return true;
    }
    String location = definition.location();
    try {
      return location == null || StrayFiles.mayLieIn(storage, Location.parse(location));
    } catch (InvalidArgumentException e) {
      return true;
    }
  }

  private static List<Column> inFiles(TableDefinition table) {
    return table.columns().stream()
        .filter(column -> !table.layout().partitionColumns().contains(column.name()))
        .toList();
  }
}
