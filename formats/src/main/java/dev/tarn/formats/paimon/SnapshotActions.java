package dev.tarn.formats.paimon;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.tarn.api.error.ConflictException;
import dev.tarn.api.error.TarnException;
import dev.tarn.core.format.Draft;
import dev.tarn.core.format.TableState;
import dev.tarn.json.Fields;
import dev.tarn.json.Json;
import dev.tarn.json.paimon.ResourceFault;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.UUID;
import org.apache.paimon.Snapshot;
import org.apache.paimon.tag.Tag;
import org.apache.paimon.utils.SnapshotManager;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** What is asked of a table's snapshots, and done to them. */
final class SnapshotActions {
  private static final Logger LOG = LoggerFactory.getLogger(SnapshotActions.class);

  private final Totals totals = new Totals();

  JsonNode latest(TableFolder folder) {
    Snapshot snapshot = find(folder, "LATEST");
    ObjectNode json = totals.of(folder, snapshot).set("snapshot", PaimonJson.write(snapshot));
    return Json.object().set("snapshot", json);
  }

  /** A snapshot by its id, by a tag's name, or as {@code EARLIEST} or {@code LATEST}. */
  static Snapshot find(TableFolder folder, String version) {
    SnapshotManager snapshots = folder.snapshots();
    Snapshot found;
    if (version.equals("EARLIEST")) {
      found = snapshots.earliestSnapshot();
    } else if (version.equals("LATEST")) {
      found = snapshots.latestSnapshot();
    } else if (version.matches("-?\\d{1,18}")) {
      long id = Long.parseLong(version);
      found = snapshots.snapshotExists(id) ? snapshots.snapshot(id) : null;
    } else {
      found =
          folder.tags().get(TableFolder.checkName(version)).map(Tag::trimToSnapshot).orElse(null);
    }
    if (found == null) {
      throw ResourceFault.Resource.SNAPSHOT.missing(version);
    }
    return found;
  }

  static JsonNode list(TableFolder folder, Fields request) throws IOException {
    SnapshotManager snapshots = folder.snapshots();
    return Versions.page(
        "snapshots", snapshots.snapshotIdStream().toList(), request, snapshots::snapshot);
  }

  /**
   * Plans the next snapshot. Its JSON is written as it came, so that what a newer client says of it
   * is kept.
   *
   * @throws ConflictException if it does not follow the latest one
   */
  Draft commit(TableState state, TableFolder folder, Fields request) throws IOException {
    JsonNode json = request.object("snapshot").node();
    Snapshot snapshot = PaimonJson.read(json, Snapshot.class);
    if (snapshot.baseManifestList() == null
        || snapshot.deltaManifestList() == null
        || snapshot.commitKind() == null) {
      throw request.invalid("snapshot", "must name its manifest lists and its kind");
    }
    if (!folder.schemas().schemaExists(snapshot.schemaId())) {
      throw request.invalid(
          "snapshot",
          "names the schema %s, which the table does not have".formatted(snapshot.schemaId()));
    }
    SnapshotManager snapshots = folder.snapshots();
    JsonNode success = Json.object().put("success", true);
    // A client repeats a request whose answer it did not get.
    if (snapshots.snapshotExists(snapshot.id())
        && snapshots.snapshot(snapshot.id()).equals(snapshot)) {
      return FileDraft.answering(folder, state, () -> success);
    }
    Snapshot base = snapshots.latestSnapshot();
    String claimed = request.optionalText("baseSnapshotUuid");
    if (snapshot.id() != (base == null ? Snapshot.FIRST_SNAPSHOT_ID : base.id() + 1)
        || (claimed != null && (base == null || !claimed.equals(base.uuid())))) {
      throw lost(snapshot);
    }
    LateRows.check(folder, snapshot);
    List<Fields> statistics = request.objects("statistics");
    return FileDraft.answering(
        folder,
        state,
        () -> {
          if (!folder
              .io()
              .tryToWriteAtomic(snapshots.snapshotPath(snapshot.id()), json.toPrettyString())) {
            throw lost(snapshot);
          }
          totals.advance(folder, base, snapshot, statistics);
          try {
            snapshots.commitLatestHint(snapshot.id());
          } catch (IOException | TarnException e) {
            // Readers look past a hint that is behind.
            LOG.warn("The hint of {} is behind: {}", folder.location(), e.getMessage());
          }
          return success;
        });
  }

  static Draft rollback(TableState state, TableFolder folder, Fields request) {
    Long latest = folder.snapshots().latestSnapshotId();
    if (request.has("fromSnapshot")
        && !Objects.equals(latest, request.longInteger("fromSnapshot"))) {
      throw new ConflictException(
          "Latest snapshot %s is not %s.".formatted(latest, request.longInteger("fromSnapshot")));
    }
    Fields instant = request.object("instant");
    if (instant.choice("type", List.of("snapshot", "tag")).equals("tag")) {
      String tag = RefActions.existingTag(folder, instant.text("tagName"));
      return FileDraft.of(folder, state, () -> folder.table().rollbackTo(tag));
    }
    long id = instant.longInteger("snapshotId");
    if (!folder.snapshots().snapshotExists(id)
        && folder.tags().taggedSnapshots().stream().noneMatch(tagged -> tagged.id() == id)) {
      throw ResourceFault.Resource.SNAPSHOT.missing(id);
    }
    return FileDraft.of(folder, state, () -> rollBack(folder, id));
  }

  /**
   * A tag holds the snapshot meanwhile, so that a vacuum cannot take it once all later ones are
   * gone.
   */
  private static void rollBack(TableFolder folder, long id) {
    if (!folder.snapshots().snapshotExists(id)) {
      folder.table().rollbackTo(id);
      return;
    }
    String tag = "tarn-rollback-" + UUID.randomUUID();
    folder
        .tags()
        .createTag(folder.snapshots().snapshot(id), tag, Duration.ofDays(1), List.of(), false);
    try {
      RefActions.requireUnexpired(folder, tag, id);
      folder.table().rollbackTo(tag);
    } finally {
      folder.io().deleteQuietly(folder.tags().tagPath(tag));
    }
  }

  private static ConflictException lost(Snapshot snapshot) {
    return new ConflictException(
        "Snapshot %s does not follow the table's latest.".formatted(snapshot.id()));
  }
}
