package dev.tarn.providers.hive;

import dev.tarn.api.Name;
import dev.tarn.api.ObjectKind;
import dev.tarn.api.error.UnsupportedException;
import dev.tarn.api.view.ViewDefinition;
import dev.tarn.core.hive.HiveProperties;
import dev.tarn.core.hive.HiveTable;
import dev.tarn.core.hive.ViewMapping;
import dev.tarn.core.source.Found;
import dev.tarn.core.source.SourceViews;
import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;
import org.apache.hadoop.hive.metastore.api.Table;

/** A metastore's views. */
record HiveViews(Metastore metastore) implements SourceViews {
  @Override
  public List<String> names(Name schema) {
    return metastore.ask(
        ObjectKind.SCHEMA,
        schema,
        client -> client.get_tables_by_type(schema.last(), "*", HiveTable.VIEW));
  }

  @Override
  public Optional<Found<ViewDefinition>> find(Name name) {
    return metastore
        .find(name)
        .filter(HiveViews::isView)
        .map(view -> Metastore.found(view, ViewMapping.describe(view)));
  }

  @Override
  public boolean exists(Name name) {
    return metastore.find(name).filter(HiveViews::isView).isPresent();
  }

  @Override
  public void create(Name name, ViewDefinition definition) {
    Table view = Structs.write(ViewMapping.create(name, definition));
    metastore.act(ObjectKind.VIEW, name, client -> client.create_table(view));
  }

  @Override
  public void alter(Name name, Name target, UnaryOperator<ViewDefinition> plan) {
    HiveTable view = metastore.load(ObjectKind.VIEW, name);
    if (view.parameters().containsKey(HiveProperties.TABLE_TYPE) || ViewMapping.isTrinos(view)) {
      throw new UnsupportedException(
          "%s is a view of Trino's or Iceberg's. Change it in its engine, or through a lakehouse catalog on this metastore."
              .formatted(name.display()));
    }
    HiveTable altered = ViewMapping.create(name, plan.apply(ViewMapping.describe(view)));
    metastore.replace(ObjectKind.VIEW, name, target, altered.withOrigin(view.origin()));
  }

  @Override
  public void drop(Name name) {
    metastore.act(
        ObjectKind.VIEW,
        name,
        client -> client.drop_table(Metastore.database(name), name.last(), false));
  }

  private static boolean isView(HiveTable table) {
    return table.type().equals(HiveTable.VIEW);
  }
}
