package dev.tarn.core.migration;

import static java.util.Objects.requireNonNull;

import dev.tarn.api.Name;
import dev.tarn.api.migration.ImportReport.Outcome;
import dev.tarn.api.migration.ImportRequest;
import dev.tarn.core.format.TableState;
import dev.tarn.core.hive.HiveProperties;
import dev.tarn.core.objects.Node;
import dev.tarn.core.source.imports.Content;
import dev.tarn.core.source.imports.ImportSource;
import dev.tarn.core.source.imports.TableRelease;
import dev.tarn.core.store.body.ImportBody;
import dev.tarn.core.store.body.TableBody;
import dev.tarn.storage.Location;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Makes Tarn the only catalog of an imported table. The source is fenced, Tarn records that, the
 * source lets the table go, and only then does Tarn take commits. So the two never both do, and
 * wherever a run is killed, the next can tell how far it came.
 */
record CutOver(
    Destination destination,
    ImportSource source,
    ImportRequest request,
    Records records,
    SourceTurns turns) {

  static final String CUT_SHORT =
      "Its take-over was cut short, so no catalog takes its commits. Import again with --take_over.";

  /** Takes a table over if its source allows that, and returns whether it does. */
  boolean take(
      Name name, @Nullable Node table, ImportBody record, String version, List<String> remarks) {
    TableRelease release = source.tableRelease().orElse(null);
    if (release == null) {
      remarks.add(
          "It stays read-only, since its source gives up a table only by deleting its files. Copy it with CREATE TABLE AS.");
      return false;
    }
    if (table != null) {
      requireOwnStore(table);
      if (!request.dryRun()) {
        turns.take(() -> handOver(release, name, table, record, version)).ifPresent(remarks::add);
      }
    }
    return true;
  }

  private Optional<String> handOver(
      TableRelease release, Name name, Node table, ImportBody record, String version) {
    release.fence(name, version);
    destination
        .workspace()
        .edit(
            edit ->
                records.put(
                    edit,
                    Records.catalogOf(Destination.reread(edit, table)),
                    record.withHandover(ImportBody.Handover.FENCED)));
    Optional<String> advice = release.release(name);
    finish(table, record);
    return advice;
  }

  /**
   * Makes a table managed if it was at its source. Otherwise a job that drops it, or one of its
   * partitions, and makes it again would find the old rows there.
   */
  boolean manage(@Nullable Node table, TableBody body, ImportBody record, Content.Table content) {
    Location folder = body.location();
    if (!content.managed()
        || body.managed()
        || !folder.equals(Location.parse(requireNonNull(content.definition().location())))
        || folder.equals(folder.root())
        || destination.ownership().isBorrowed(body)) {
      return false;
    }
    if (!request.dryRun()) {
      destination
          .workspace()
          .edit(
              edit -> {
                Node node = Destination.reread(edit, requireNonNull(table));
                TableBody now = node.body(TableBody.class);
                TableState state =
                    new TableState(
                        HiveProperties.managed(now.state().definition()), now.state().marks());
                List<String> claims = now.claims();
                edit.touch(
                    node,
                    now.withState(state)
                        .withClaims(true, claims.subList(claims.size() - 1, claims.size())));
                return records.put(
                    edit, Records.catalogOf(node), record.withHandover(ImportBody.Handover.DONE));
              });
    }
    return true;
  }

  /** Settles an object that the source no longer has, perhaps because it has let the table go. */
  Brought settleGone(Node node, ImportBody record) {
    List<String> remarks = List.of();
    if (record.handover() == ImportBody.Handover.FENCED) {
      if (request.takeOver()) {
        requireOwnStore(node);
        if (!request.dryRun()) {
          finish(node, record);
        }
        return new Brought(node, List.of(), Outcome.TAKEN_OVER, remarks);
      }
      remarks = List.of(CUT_SHORT);
    } else if (node.entry().body() instanceof TableBody table && table.heldBySource()) {
      remarks =
          List.of(
              "It stays read-only, since it may have gone on under another name. Drop it, or unregister it and register its newest metadata.");
    }
    return new Brought(node, List.of(), Outcome.GONE, remarks);
  }

  /** A copy of a store must not take from the source what the original goes on reading there. */
  private void requireOwnStore(Node table) {
    destination.ownership().requireNotBorrowed(table.body(TableBody.class).withHeldBySource(false));
  }

  private void finish(Node table, ImportBody record) {
    destination
        .workspace()
        .edit(
            edit -> {
              Node node = Destination.reread(edit, table);
              edit.touch(node, node.body(TableBody.class).withHeldBySource(false));
              return records.put(
                  edit, Records.catalogOf(node), record.withHandover(ImportBody.Handover.DONE));
            });
  }
}
