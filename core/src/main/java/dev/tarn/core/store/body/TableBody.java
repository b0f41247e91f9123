package dev.tarn.core.store.body;

import static java.util.Objects.requireNonNull;

import dev.tarn.api.ObjectKind;
import dev.tarn.core.format.Removal;
import dev.tarn.core.format.TableState;
import dev.tarn.storage.Location;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * A table.
 *
 * @param claims more than one if it has moved, and may have left files behind
 * @param removal how it was dropped, while it is; null if it went with its schema
 * @param heldBySource whether the catalog that it was imported from still decides its commits
 * @param reach null until a vacuum has looked
 */
public record TableBody(
    TableState state,
    boolean managed,
    List<String> claims,
    @Nullable Removal removal,
    boolean heldBySource,
    @Nullable Reach reach)
    implements Body {
  /** A table that no vacuum has read. */
  public TableBody(
      TableState state,
      boolean managed,
      List<String> claims,
      @Nullable Removal removal,
      boolean heldBySource) {
    this(state, managed, claims, removal, heldBySource, null);
  }

  /** A table that has no other catalog. */
  public TableBody(
      TableState state, boolean managed, List<String> claims, @Nullable Removal removal) {
    this(state, managed, claims, removal, false);
  }

  @Override
  public Set<UUID> references() {
    Set<UUID> indexes = new HashSet<>();
    if (reach == null || !reach.current()) {
      indexes.add(Reach.UNREAD);
    }
    if (reach != null && !reach.folders().isEmpty()) {
      indexes.add(Reach.OUTSIDE);
    }
    return indexes;
  }

  @Override
  public ObjectKind kind() {
    return ObjectKind.TABLE;
  }

  @Override
  public String variant() {
    return state.definition().format();
  }

  @Override
  public @Nullable String comment() {
    return state.definition().comment();
  }

  @Override
  public Map<String, String> properties() {
    return state.definition().properties();
  }

  public Location location() {
    return Location.parse(requireNonNull(state.definition().location()));
  }

  public TableBody withState(TableState state) {
    TableBody changed = new TableBody(state, managed, claims, removal, heldBySource, reach);
    return state.equals(this.state) ? changed : changed.unread();
  }

  /** The same table, which the next vacuum must read, since it may name other files now. */
  public TableBody unread() {
    return reach == null ? this : withReach(reach.outdated());
  }

  public TableBody withReach(Reach reach) {
    return new TableBody(state, managed, claims, removal, heldBySource, reach);
  }

  /** The same table, with other folders or another owner of them. */
  public TableBody withClaims(boolean managed, List<String> claims) {
    return new TableBody(state, managed, claims, removal, heldBySource, reach);
  }

  public TableBody withRemoval(@Nullable Removal removal) {
    return new TableBody(state, managed, claims, removal, heldBySource, reach);
  }

  public TableBody withHeldBySource(boolean heldBySource) {
    return new TableBody(state, managed, claims, removal, heldBySource, reach);
  }
}
