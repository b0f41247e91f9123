package dev.tarn.api;

import static java.util.Objects.requireNonNull;

import dev.tarn.api.table.Layout;

/**
 * A change to a table. A list of changes applies in order, whole or not at all, and the rows that
 * the table has stay readable. What the table's format cannot do is refused.
 */
public sealed interface TableChange
    permits Change, Move, ColumnChange, TableChange.AddIndex, TableChange.DropIndex {
  /** Adds a key. */
  record AddIndex(Layout.Index index) implements TableChange {
    public AddIndex {
      requireNonNull(index, "index");
    }
  }

  /** Removes the key that has this name. */
  record DropIndex(String name, boolean ifExists) implements TableChange {
    public DropIndex {
      requireNonNull(name, "name");
    }
  }
}
