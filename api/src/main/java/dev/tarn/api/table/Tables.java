package dev.tarn.api.table;

import dev.tarn.api.Name;
import dev.tarn.api.Page;
import dev.tarn.api.PageRequest;
import java.util.UUID;

/** Operations on tables, whose names are a schema's name and one more part. */
public interface Tables {
  /**
   * Creates a table together with its format's files. Without a location the table is managed. If
   * the location already holds a table of that format, it is adopted as by {@link #register}.
   */
  TableInfo create(Name name, TableDefinition definition);

  /**
   * Records an external table and writes no files. If its format's files are there, they describe
   * it, and a definition that contradicts them is refused. Until then it is as it was declared.
   */
  TableInfo register(Name name, TableDefinition definition);

  /** Loads a table as its files describe it now, whoever changed them. */
  TableInfo load(Name name);

  TableInfo loadById(UUID id);

  Page<TableInfo> list(Name schema, PageRequest page);

  /**
   * Drops a table and frees its name. An external table's files are never deleted. A managed one's
   * go once it can no longer be restored.
   */
  void drop(Name name);
}
