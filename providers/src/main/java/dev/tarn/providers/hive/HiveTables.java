package dev.tarn.providers.hive;

import static java.util.Objects.requireNonNullElse;

import dev.tarn.api.Name;
import dev.tarn.api.ObjectKind;
import dev.tarn.api.error.InvalidArgumentException;
import dev.tarn.api.error.UnsupportedException;
import dev.tarn.api.table.TableDefinition;
import dev.tarn.core.format.Alteration;
import dev.tarn.core.hive.HiveProperties;
import dev.tarn.core.hive.HiveStorage;
import dev.tarn.core.hive.HiveTable;
import dev.tarn.core.hive.TableBuilding;
import dev.tarn.core.hive.TableMapping;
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
          client.get_tables_by_type(schema.last(), "*", HiveTable.VIEW).forEach(names::remove);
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
        .filter(table -> !table.type().equals(HiveTable.VIEW))
        .map(table -> Metastore.found(table, TableMapping.describe(table)));
  }

  @Override
  public void create(Name name, TableDefinition definition) {
    Table table = Structs.write(TableBuilding.create(name, definition));
    table
        .getSd()
        .getSerdeInfo()
        .setName(requireNonNullElse(table.getSd().getSerdeInfo().getName(), name.last()));
    metastore.act(ObjectKind.TABLE, name, client -> client.create_table(table));
  }

  @Override
  public void register(Name name, TableDefinition definition) {
    create(name, definition);
  }

  @Override
  public boolean isManaged(TableDefinition table) {
    return HiveProperties.isManaged(table.properties());
  }

  @Override
  public void alter(Name name, Name target, Function<TableDefinition, Alteration> plan) {
    HiveTable table = metastore.load(ObjectKind.TABLE, name);
    TableDefinition before = TableMapping.describe(table);
    Alteration alteration = plan.apply(before);
    Map<String, String> parameters = table.parameters();
    // Writing these back whole could undo a commit that came in between.
    if (parameters.containsKey(HiveProperties.TABLE_TYPE)
        || "true".equalsIgnoreCase(parameters.get("transactional"))) {
      throw new UnsupportedException(
          "%s is a transactional, Iceberg or Paimon table. Change it in its engine, or through a lakehouse catalog on this metastore."
              .formatted(name.display()));
    }
    TableBuilding.check(name.display(), before, alteration);
    HiveTable altered = TableBuilding.alter(name, before, alteration).withOrigin(table.origin());
    HiveStorage stored = altered.storage().withLocation(table.storage().location());
    if (alteration.changes().isEmpty()) {
      stored = stored.withColumns(table.storage().columns());
    }
    TableBuilding.requireSameValues(
        name.display(), before, alteration, () -> mayHoldRows(name, before));
    metastore.replace(ObjectKind.TABLE, name, target, altered.withStorage(stored));
  }

  @Override
  public void drop(Name name, boolean purge) {
    if (purge && !isManaged(TableMapping.describe(metastore.load(ObjectKind.TABLE, name)))) {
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

  private boolean mayHoldRows(Name name, TableDefinition definition) {
    if (!definition.layout().partitioning().isEmpty()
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
}
