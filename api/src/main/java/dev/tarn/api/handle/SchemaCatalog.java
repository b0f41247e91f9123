package dev.tarn.api.handle;

import dev.tarn.api.Change;
import dev.tarn.api.Name;
import dev.tarn.api.ObjectKind;
import dev.tarn.api.Page;
import dev.tarn.api.SchemaDefinition;
import dev.tarn.api.SchemaInfo;
import dev.tarn.api.Schemas;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The schemas directly under one catalog. */
public final class SchemaCatalog {
  private final Schemas schemas;
  private final Name catalog;

  SchemaCatalog(Schemas schemas, Name catalog) {
    this.schemas = schemas;
    this.catalog = catalog;
  }

  public SchemaInfo createSchema(
      String schema, @Nullable String comment, Map<String, String> properties) {
    return schemas.create(catalog.child(schema), new SchemaDefinition(comment, properties, null));
  }

  public SchemaInfo loadSchema(String schema) {
    return schemas.load(catalog.child(schema));
  }

  public boolean schemaExists(String schema) {
    return Tolerance.found(
        true, ObjectKind.SCHEMA, catalog.child(schema), () -> loadSchema(schema));
  }

  public List<String> listSchemas() {
    return Page.all(page -> schemas.list(catalog, page).map(schema -> schema.name().last()));
  }

  public SchemaInfo alterSchema(String schema, Change... changes) {
    return schemas.alter(catalog.child(schema), List.of(changes));
  }

  /**
   * Drops a schema, which must be empty unless {@code cascade} is set, and returns whether it was
   * there.
   */
  public boolean dropSchema(String schema, boolean cascade) {
    Name name = catalog.child(schema);
    return Tolerance.found(true, ObjectKind.SCHEMA, name, () -> schemas.drop(name, cascade));
  }
}
