package dev.tarn.providers.hive;

import dev.tarn.api.Name;
import dev.tarn.api.ObjectKind;
import dev.tarn.api.error.UnsupportedException;
import dev.tarn.api.table.TableDefinition;
import dev.tarn.core.format.Alteration;
import dev.tarn.core.source.Found;
import dev.tarn.core.source.SourceTables;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import org.apache.hadoop.hive.metastore.api.EnvironmentContext;
import org.apache.hadoop.hive.metastore.api.Table;

/** A metastore's tables. Those of Iceberg and Paimon load, but are listed only if asked for. */
record HiveTables(Metastore metastore, boolean listsAll) implements SourceTables {
  /** With LIKE, since some of a metastore's databases cannot compare long texts otherwise. */
  private static final String IS_LAKEHOUSE =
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
}
