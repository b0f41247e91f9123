package dev.tarn.core.store.body;

import static java.util.Objects.requireNonNull;

import dev.tarn.api.ObjectKind;
import dev.tarn.core.format.Removal;
import dev.tarn.core.format.TableState;
import dev.tarn.storage.Location;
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
 */
public record TableBody(
    TableState state,
    boolean managed,
    List<String> claims,
    @Nullable Removal removal,
    boolean heldBySource)
    implements Body {
  /**
   * What all tables refer to that may name files outside their folders, so that one query finds
   * them.
   */
  public static final UUID REACHING_OUT = new UUID(0, 1);

  /** A table that has no other catalog. */
  public TableBody(
      TableState state, boolean managed, List<String> claims, @Nullable Removal removal) {
    this(state, managed, claims, removal, false);
  }

  @Override
  public Set<UUID> references() {
    return state.reachesOut() ? Set.of(REACHING_OUT) : Set.of();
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
    return new TableBody(state, managed, claims, removal, heldBySource);
  }

  /** The same table, with other folders or another owner of them. */
  public TableBody withClaims(boolean managed, List<String> claims) {
    return new TableBody(state, managed, claims, removal, heldBySource);
  }

  public TableBody withRemoval(@Nullable Removal removal) {
    return new TableBody(state, managed, claims, removal, heldBySource);
  }

  public TableBody withHeldBySource(boolean heldBySource) {
    return new TableBody(state, managed, claims, removal, heldBySource);
  }
}
