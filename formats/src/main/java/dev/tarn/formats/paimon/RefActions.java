package dev.tarn.formats.paimon;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.tarn.api.PageRequest;
import dev.tarn.core.format.Draft;
import dev.tarn.core.format.TableState;
import dev.tarn.json.Fields;
import dev.tarn.json.Json;
import dev.tarn.json.paimon.Listing;
import dev.tarn.json.paimon.NamePattern;
import dev.tarn.json.paimon.ResourceFault;
import java.io.IOException;
import java.time.Duration;
import java.time.ZoneId;
import java.util.Map;
import org.apache.paimon.Snapshot;
import org.apache.paimon.fs.Path;
import org.apache.paimon.table.FileStoreTable;
import org.apache.paimon.tag.Tag;
import org.apache.paimon.utils.BranchManager;
import org.apache.paimon.utils.TimeUtils;

/**
 * What names a snapshot: branches, tags and consumers. Each is a file, which engines also write
 * directly.
 */
final class RefActions {
  private RefActions() {}

  static JsonNode branches(TableFolder folder) {
    return Json.object().set("branches", Json.strings(folder.table().branchManager().branches()));
  }

  static Draft createBranch(TableState state, TableFolder folder, Fields request) {
    String branch = TableFolder.checkName(request.text("branch"));
    BranchManager.validateBranch(branch);
    if (branch.contains("$") || branch.equalsIgnoreCase(TableFolder.MAIN)) {
      throw request.invalid(
          "branch", "must not be 'main' or hold a $, or no table name could select it");
    }
    String tag = request.has("fromTag") ? existingTag(folder, request.text("fromTag")) : null;
    if (exists(folder.on(branch))) {
      throw ResourceFault.Resource.BRANCH.taken(branch);
    }
    return FileDraft.of(
        folder,
        state,
        () -> {
          // What a crash left of an earlier try has no schema, and so is no branch.
          folder.io().delete(new Path(BranchManager.branchPath(folder.path(), branch)), true);
          if (tag == null) {
            folder.table().createBranch(branch);
          } else {
            folder.table().createBranch(branch, tag);
          }
        });
  }

  static Draft dropBranch(TableState state, TableFolder folder, String name) {
    String branch = existingBranch(folder, name);
    return FileDraft.of(folder, state, () -> folder.table().deleteBranch(branch));
  }

  static Draft fastForward(TableState state, TableFolder folder, String name) {
    String branch = existingBranch(folder, name);
    return FileDraft.of(folder, state, () -> folder.table().fastForward(branch));
  }

  static JsonNode tag(TableFolder folder, String name) {
    Tag tag = folder.tags().getOrThrow(existingTag(folder, name));
    ObjectNode json = Json.object().put("tagName", name);
    if (tag.getTagCreateTime() != null) {
      // Paimon writes the time of the machine's own zone.
      json.put(
          "tagCreateTime",
          tag.getTagCreateTime().atZone(ZoneId.systemDefault()).toInstant().toEpochMilli());
    }
    if (tag.getTagTimeRetained() != null) {
      json.put("tagTimeRetained", tag.getTagTimeRetained().toString());
    }
    return json.set("snapshot", PaimonJson.write(tag.trimToSnapshot()));
  }

  static JsonNode tags(TableFolder folder, Fields request) {
    Listing asked = Listing.of(request, "tagNamePrefix");
    return new Listing(asked.after(), asked.size(), new NamePattern(asked.pattern().prefix(), true))
        .select(
            "tags",
            folder.tags().allTagNames(),
            name -> name,
            PageRequest.ORDER,
            TextNode::valueOf);
  }

  static Draft createTag(TableState state, TableFolder folder, Fields request) {
    String name = TableFolder.checkName(request.text("tagName"));
    Snapshot snapshot =
        SnapshotActions.find(
            folder,
            request.has("snapshotId")
                ? Long.toString(request.longInteger("snapshotId"))
                : "LATEST");
    Duration retained = request.has("timeRetained") ? duration(request.text("timeRetained")) : null;
    if (folder.tags().tagExists(name)) {
      throw ResourceFault.Resource.TAG.taken(name);
    }
    return FileDraft.of(
        folder,
        state,
        () -> {
          FileStoreTable table = folder.table();
          table.createTag(
              name,
              snapshot.id(),
              retained == null ? table.coreOptions().tagDefaultTimeRetained() : retained);
          requireUnexpired(folder, name, snapshot.id());
        });
  }

  /**
   * Takes a new tag back if its snapshot has expired meanwhile. A vacuum deletes a snapshot before
   * it reads the tags, so one of the two always sees the other.
   */
  static void requireUnexpired(TableFolder folder, String tag, long snapshot) {
    if (!folder.snapshots().snapshotExists(snapshot)) {
      folder.io().deleteQuietly(folder.tags().tagPath(tag));
      throw ResourceFault.Resource.SNAPSHOT.missing(snapshot);
    }
  }

  static Draft dropTag(TableState state, TableFolder folder, String name) {
    String tag = existingTag(folder, name);
    return FileDraft.of(folder, state, () -> folder.table().deleteTag(tag));
  }

  static JsonNode consumers(TableFolder folder, Fields request) throws IOException {
    return Listing.of(request, "pattern")
        .select(
            "consumers",
            folder.consumers().consumers().entrySet(),
            Map.Entry::getKey,
            PageRequest.ORDER,
            consumer ->
                Json.object()
                    .put("consumerId", consumer.getKey())
                    .put("nextSnapshot", consumer.getValue()));
  }

  /**
   * Moves a consumer, or removes it if no snapshot is named. One that has read everything waits for
   * the next snapshot.
   */
  static Draft resetConsumer(TableState state, TableFolder folder, Fields request) {
    String id = TableFolder.checkName(request.text("consumerId"));
    if (!request.has("nextSnapshotId")) {
      return FileDraft.of(folder, state, () -> folder.consumers().deleteConsumer(id));
    }
    long next = request.longInteger("nextSnapshotId");
    if (!folder.snapshots().snapshotExists(next) && !folder.snapshots().snapshotExists(next - 1)) {
      throw request.invalid(
          "nextSnapshotId", "must be a snapshot of the table, or the one to come");
    }
    return FileDraft.of(
        folder,
        state,
        () -> folder.consumers().resetConsumer(id, new org.apache.paimon.consumer.Consumer(next)));
  }

  static boolean exists(TableFolder branch) {
    return !branch.schemas().listAllIds().isEmpty();
  }

  static String existingTag(TableFolder folder, String name) {
    if (!folder.tags().tagExists(TableFolder.checkName(name))) {
      throw ResourceFault.Resource.TAG.missing(name);
    }
    return name;
  }

  private static String existingBranch(TableFolder folder, String name) {
    if (!folder.table().branchManager().branchExists(TableFolder.checkName(name))) {
      throw ResourceFault.Resource.BRANCH.missing(name);
    }
    return name;
  }

  private static Duration duration(String text) {
    return text.startsWith("P") ? Duration.parse(text) : TimeUtils.parseDuration(text);
  }
}
