package dev.tarn.core.tables;

import static java.util.Objects.requireNonNull;

import dev.tarn.api.Name;
import dev.tarn.core.definitions.Columns;
import dev.tarn.core.files.Folders;
import dev.tarn.core.format.Draft;
import dev.tarn.core.objects.Node;
import dev.tarn.core.store.body.TableBody;
import dev.tarn.storage.Location;
import java.util.List;
import java.util.UUID;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What one table is to become.
 *
 * @param before null for a new table
 * @param name the name that it is to have
 * @param redeemsStaging whether this creates a table whose staging must be on record
 * @param isFollowUp whether this only finishes a commit that is logged already
 */
public record TablePlan(
    UUID id,
    @Nullable Node before,
    Name name,
    Draft draft,
    TableBody body,
    boolean redeemsStaging,
    boolean isFollowUp) {
  public TablePlan {
    Columns.check(body.state().definition());
  }

  /** A new table, which is managed if it lies in the folder that Tarn chose for its id. */
  static TablePlan creating(Folders folders, UUID id, boolean managed, Name name, Draft draft) {
    return new TablePlan(
        id,
        null,
        name,
        draft,
        new TableBody(draft.state(), managed, folders.claims(locationOf(draft)), null),
        draft.wasStaged(),
        false);
  }

  /** A change. A table that leaves its folder is no longer managed, and still has files there. */
  static TablePlan changing(Folders folders, Node before, Name name, Draft draft) {
    TableBody body = before.body(TableBody.class);
    if (locationOf(draft).equals(body.location())) {
      return new TablePlan(
          before.id(), before, name, draft, body.withState(draft.state()), false, false);
    }
    List<String> claims =
        Stream.concat(body.claims().stream(), folders.claims(locationOf(draft)).stream())
            .distinct()
            .toList();
    return new TablePlan(
        before.id(),
        before,
        name,
        draft,
        new TableBody(draft.state(), false, claims, null, body.heldBySource()),
        false,
        false);
  }

  /** The same new table, in place of the one that is staged under its id. */
  TablePlan redeeming() {
    return new TablePlan(id, before, name, draft, body, true, isFollowUp);
  }

  TablePlan followingUp() {
    return new TablePlan(id, before, name, draft, body, redeemsStaging, true);
  }

  static Location locationOf(Draft draft) {
    return Location.parse(requireNonNull(draft.state().definition().location()));
  }

  /** Whether the table stays as it is, but perhaps for its name. */
  boolean onlyRenames() {
    return before != null && !draft.commitsItself() && before.entry().body().equals(body);
  }

  boolean renames() {
    return before != null && !before.name().equals(name);
  }

  /**
   * Whether all that changes is in the table's files, as with a new snapshot that the store does
   * not point to.
   */
  boolean changesOnlyFiles() {
    return before != null && !renames() && before.entry().body().equals(body);
  }
}
