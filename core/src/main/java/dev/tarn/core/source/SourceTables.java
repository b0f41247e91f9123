package dev.tarn.core.source;

import dev.tarn.api.Name;
import dev.tarn.api.error.UnsupportedException;
import dev.tarn.api.table.TableDefinition;
import dev.tarn.core.format.Alteration;
import java.util.function.Function;

/** A source's tables. */
public interface SourceTables extends SourceObjects<TableDefinition> {
  /** Records a table whose files are there already. */
  default void register(Name name, TableDefinition definition) {
    throw new UnsupportedException(
        "The catalog %s cannot take in a table by its location. Create the table instead."
            .formatted(name.prefix(2).display()));
  }

  /** Whether the table's rows go when it is dropped. */
  boolean isManaged(TableDefinition table);

  /**
   * Changes a table, whole or not at all.
   *
   * @param target the name that it is to have, which is its own or a free one
   * @param plan says what is to become of the table, given what it is now
   */
  void alter(Name name, Name target, Function<TableDefinition, Alteration> plan);

  /** Drops a table; {@code purge} asks that its files go too. */
  void drop(Name name, boolean purge);
}
