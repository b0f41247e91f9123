package dev.tarn.core.format;

import dev.tarn.api.error.InvalidArgumentException;
import dev.tarn.api.error.UnsupportedException;
import dev.tarn.api.maintenance.TableSize;
import dev.tarn.api.table.TableDefinition;
import dev.tarn.storage.Location;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * The metadata side of a table format. Methods may do I/O and are never called inside a store
 * transaction. The core has checked what holds for every format: that names are distinct, and that
 * the layout names real columns. A definition's location is the {@code location} passed with it.
 */
public interface TableFormat {
  /** The name that a {@link TableDefinition#format} gives, in lower case. */
  String name();

  /**
   * Plans a new table. If the location already holds a table of this format, it is adopted as by
   * {@link #register}.
   *
   * @throws InvalidArgumentException if the format cannot hold the definition exactly; the draft's
   *     {@link Draft#write} may be the first to find that
   */
  Draft create(TableDefinition declared, Location location);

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

  /**
   * A test of whether a table's files still agree with a state that {@link #refresh} has just found
   * current, at the cost of a local stat or two and without fail. Empty if there is no such test,
   * as in an object store.
   */
  default Optional<BooleanSupplier> watch(TableState current, Location location) {
    return Optional.empty();
  }

  /**
   * Plans a change to a table whose state is current.
   *
   * @throws InvalidArgumentException if the table's rows would not all read as they did
   * @throws UnsupportedException if the format has no change of that kind
   */
  Draft alter(TableState current, Alteration alteration, Location location);

  /**
   * Whether an alteration's draft that commits itself was written, given its planned state. Asked
   * after a crash.
   */
  default boolean wasWritten(TableState planned, Location location) {
    return false;
  }

  /**
   * Plans the table's state in another format. What this writes, the table's readers do not see.
   */
  default Draft convert(Conversion conversion) {
    throw new UnsupportedException(
        "Table %s has the format %s, and only Parquet files are converted in place. Copy its rows with CREATE TABLE ... AS."
            .formatted(conversion.table().name().display(), name()));
  }

  /** The table's size now, if a little of its metadata tells it. */
  default Optional<TableSize> size(TableState state) throws IOException {
    return Optional.empty();
  }

  /** Whether Tarn's own writer of rows gives its data files such a name. */
  default boolean isOwnDataFile(String name) {
    return false;
  }

  /** The places that properties send a table's files to, or take them from, as they are written. */
  default List<String> locationsIn(Map<String, String> properties) {
    return List.of();
  }

  /**
   * Whether the format's clients count on a table's files outliving a drop without purge, as they
   * do if they hand tables from one catalog to another.
   */
  default boolean outlivesDrop() {
    return false;
  }

  /** Whether a table says that none of its files may be deleted. */
  default boolean protectsFiles(TableState state) {
    return false;
  }

  /**
   * Plans the state of a table whose folder has been moved or copied, so that it names only the
   * files in the new place. Writing the draft must leave the old state readable, and may be
   * repeated.
   *
   * @throws InvalidArgumentException if the files cannot be followed
   */
  default Draft relocate(TableState state, Relocation relocation) {
    return Draft.of(state.moved(relocation));
  }

  /**
   * The paths in a table's folder, of files or folders, that a copy must take before all else and
   * in this order. Then it has all that they name, whatever is committed meanwhile.
   */
  default List<String> copiedFirst() {
    return List.of();
  }

  /** A state for a backup, which does not rest on a file that later commits delete. */
  default TableState forBackup(TableState state) {
    return state;
  }

  /**
   * Reconciles a state from a backup with files that may have moved on since.
   *
   * @param held whether this store may write the files, and is to take the table's commits
   */
  default Restored afterRestore(TableState state, Location location, boolean held) {
    return new Restored(state, false);
  }

  /**
   * Gives a way to visit a table's files, if its metadata names them all. A file comes before any
   * that leads to it, so they can be deleted as they come, and what is already gone is passed over.
   */
  default Optional<Consumer<Consumer<Location>>> files(TableState state) {
    return Optional.empty();
  }

  /**
   * What finishes a change that a crash cut short after its commit point, if there is one. Unlike a
   * refresh it writes, so it is run only for files that the store may change.
   */
  default Optional<Runnable> repair(TableState known, Location location) {
    return Optional.empty();
  }

  /**
   * Visits the files that a table needs, or folders that hold them, so that another's vacuum leaves
   * them. What is gone already is passed over.
   *
   * @param bookmark what an earlier call gave, if the files that it visited may be left out
   * @return null if the table's metadata is not there, and may yet appear unannounced
   */
  default @Nullable String visitNeeded(
      TableState state, Location location, @Nullable String bookmark, Consumer<Location> visitor) {
    visitor.accept(location);
    locationsIn(state.definition().properties()).stream()
        .flatMap(named -> Location.tryParseLiteral(named).stream())
        .forEach(visitor);
    return "";
  }

  /** Whether a table's description suggests that it has taken over the files of another. */
  default boolean mayBeClone(TableState state) {
    return false;
  }
}
