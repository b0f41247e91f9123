package dev.tarn.api;

import java.util.List;

/** Operations on schemas, whose names are {@code metalake.catalog.schema}, or longer if nested. */
public interface Schemas {
  /** Creates a schema, and any schema above it that is missing. */
  SchemaInfo create(Name name, SchemaDefinition definition);

  SchemaInfo load(Name name);

  /** Lists the schemas directly under a catalog or a schema. */
  Page<SchemaInfo> list(Name parent, PageRequest page);

  SchemaInfo alter(Name name, List<Change> changes);

  /** Drops a schema, which must be empty unless {@code cascade} is set. */
  void drop(Name name, boolean cascade);
}
