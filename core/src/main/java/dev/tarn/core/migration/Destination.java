package dev.tarn.core.migration;

import dev.tarn.api.access.Principals;
import dev.tarn.api.error.ConflictException;
import dev.tarn.api.table.Partitions;
import dev.tarn.api.tag.Tags;
import dev.tarn.core.files.FileOwnership;
import dev.tarn.core.files.Folders;
import dev.tarn.core.files.MirrorFolders;
import dev.tarn.core.format.Formats;
import dev.tarn.core.objects.Edit;
import dev.tarn.core.objects.NameLocks;
import dev.tarn.core.objects.Node;
import dev.tarn.core.objects.Workspace;
import java.util.Optional;
import java.util.UUID;

/** The parts of the lakehouse that a migration changes. */
public record Destination(
    Workspace workspace,
    Formats formats,
    Folders folders,
    FileOwnership ownership,
    NameLocks locks,
    MirrorFolders mirrorFolders,
    Principals users,
    Tags tags,
    Partitions partitions) {

  /** An object, unless it has been dropped. */
  Optional<Node> present(UUID id) {
    return workspace.store().get(id).map(workspace.tree()::nodeOf).filter(Node::isPresent);
  }

  /** The same in a transaction, for an object that was there a moment ago. */
  static Node reread(Edit edit, Node seen) {
    return edit.reread(seen.id())
        .filter(Node::isPresent)
        .orElseThrow(() -> new ConflictException(seen.title() + " has just been dropped."));
  }
}
