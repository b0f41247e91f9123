package dev.tarn.providers.hive;

import dev.tarn.api.Name;
import dev.tarn.api.ObjectKind;
import dev.tarn.api.error.UnsupportedException;
import dev.tarn.api.view.ViewDefinition;
import dev.tarn.core.source.Found;
import dev.tarn.core.source.SourceViews;
import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;
import org.apache.hadoop.hive.metastore.api.Table;

/** A metastore's views. */
record HiveViews(Metastore metastore) implements SourceViews {
  static final String TYPE = "VIRTUAL_VIEW";

  @Override
  public List<String> names(Name schema) {
    return metastore.ask(
        ObjectKind.SCHEMA, schema, client -> client.get_tables_by_type(schema.last(), "*", TYPE));
  }

  @Override
  public Optional<Found<ViewDefinition>> find(Name name) {
    return metastore
        .find(name)
        .filter(Parameters::isView)
        .map(view -> Parameters.found(view, ViewDialects.read(name, view)));
  }

  @Override
  public boolean exists(Name name) {
    return metastore.find(name).filter(Parameters::isView).isPresent();
  }

  @Override
  public void create(Name name, ViewDefinition definition) {
    Table view = TableWriter.blank(name, TYPE);
    view.getSd().setInputFormat(FileFormat.SEQUENCEFILE.input);
    view.getSd().setOutputFormat(FileFormat.SEQUENCEFILE.output);
    ViewDialects.writeQuery(view, definition.query());
    ViewDialects.writeParameters(view, definition);
    metastore.act(ObjectKind.VIEW, name, client -> client.create_table(view));
  }

  @Override
  public void alter(Name name, Name target, UnaryOperator<ViewDefinition> plan) {
    Table view = metastore.load(ObjectKind.VIEW, name);
    if (Parameters.of(view).containsKey(Parameters.TABLE_TYPE) || ViewDialects.isTrinos(view)) {
      throw new UnsupportedException(
          "%s is a view of Trino's or Iceberg's. Change it in its engine, or through a lakehouse catalog on this metastore."
              .formatted(name.display()));
    }
    ViewDefinition before = ViewDialects.read(name, view);
    ViewDefinition after = plan.apply(before);
    ViewDialects.writeParameters(view, after);
    if (!after.query().equals(before.query())) {
      ViewDialects.writeQuery(view, after.query());
    }
    metastore.replace(ObjectKind.VIEW, name, target, view);
  }

  @Override
  public void drop(Name name) {
    metastore.act(
        ObjectKind.VIEW,
        name,
        client -> client.drop_table(Metastore.database(name), name.last(), false));
  }
}
