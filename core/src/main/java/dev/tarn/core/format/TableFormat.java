package dev.tarn.core.format;

import dev.tarn.api.error.InvalidArgumentException;
import dev.tarn.api.table.TableDefinition;
import dev.tarn.core.storage.Location;
import java.util.Optional;

/**
 * The metadata side of a table format. Methods may do I/O and are never called inside a store
 * transaction. The core has checked what holds for every format: that names are distinct, and that
 * the layout names real columns. A definition's location is the {@code location} passed with it.
 */
public interface TableFormat {
  /** The name that a {@link TableDefinition#format} gives, in lower case. */
  String name();

  /**
   * Writes a new table's files and syncs them. If the location already holds a table of this
   * format, does as {@link #register} does. On failure nothing that it made is left.
   *
   * @throws InvalidArgumentException if the format cannot hold the definition exactly
   */
  TableState create(TableDefinition declared, Location location);

  /**
   * Describes a table without writing anything: as its files say if it has any, or else as
   * declared.
   *
   * @throws InvalidArgumentException if the declaration contradicts the files
   */
  TableState register(TableDefinition declared, Location location);

  /**
   * The table's state now, or empty if its files have not moved on from {@code known}. This runs on
   * every load, so finding that nothing changed must cost no more than a stat or two.
   */
  Optional<TableState> refresh(TableState known, Location location);
}
