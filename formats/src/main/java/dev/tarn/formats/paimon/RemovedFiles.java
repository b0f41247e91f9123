package dev.tarn.formats.paimon;

import dev.tarn.api.error.InvalidArgumentException;
import dev.tarn.api.error.UnsupportedException;
import dev.tarn.formats.table.Filter;
import dev.tarn.formats.table.Removal;
import dev.tarn.storage.Location;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.apache.paimon.CoreOptions;
import org.apache.paimon.Snapshot;
import org.apache.paimon.io.CompactIncrement;
import org.apache.paimon.io.DataFileMeta;
import org.apache.paimon.io.DataIncrement;
import org.apache.paimon.schema.TableSchema;
import org.apache.paimon.table.sink.CommitMessage;
import org.apache.paimon.table.sink.CommitMessageImpl;
import org.apache.paimon.table.source.DataSplit;
import org.apache.paimon.table.source.Split;

/** The files that a commit takes out of a table. */
final class RemovedFiles {
  private final TableFolder folder;
  private final TableSchema schema;
  private final Removal.Files removal;

  RemovedFiles(TableFolder folder, TableSchema schema, Removal.Files removal) {
    CoreOptions options = CoreOptions.fromMap(schema.options());
    boolean keyed = !schema.primaryKeys().isEmpty();
    if (options.deletionVectorsEnabled()
        || (keyed && options.needLookup())
        || PaimonVersion.assembling(schema).isPresent()) {
      throw new UnsupportedException(
          "Paimon keeps more about its files than their rows, so only Flink or Spark can take some of them out");
    }
    this.folder = folder;
    this.schema = schema;
    // Any newer file may hold a key of the removed ones, whatever its other values.
    this.removal = keyed ? new Removal.Files(removal.base(), removal.files(), Filter.ALL) : removal;
  }

  /** Refuses to follow a snapshot in which what the change rests on is no longer as it was. */
  PaimonVersion requireUnchangedIn(long snapshot) throws IOException {
    PaimonVersion version =
        new PaimonVersion(folder, schema, snapshot < Snapshot.FIRST_SNAPSHOT_ID ? null : snapshot);
    removal.requireUnchangedIn(version);
    return version;
  }

  /** What takes the files out of a snapshot. */
  List<CommitMessage> messages(long snapshot) throws IOException {
    PaimonVersion version = requireUnchangedIn(snapshot);
    Set<Location> removed = removal.locations();
    List<CommitMessage> messages = new ArrayList<>();
    for (Split planned : version.plan(Filter.ALL)) {
      DataSplit split = (DataSplit) planned;
      List<DataFileMeta> files =
          split.dataFiles().stream()
              .filter(file -> removed.contains(PaimonVersion.locate(split.bucketPath(), file)))
              .toList();
      if (files.isEmpty()) {
        continue;
      }
      if (!version.isMerged(split) && files.size() < split.dataFiles().size()) {
        throw new InvalidArgumentException(
            "files whose keys are merged can only be taken out together, or older rows would come back");
      }
      messages.add(
          new CommitMessageImpl(
              split.partition(),
              split.bucket(),
              split.totalBuckets(),
              new DataIncrement(List.of(), files, List.of()),
              CompactIncrement.emptyIncrement()));
    }
    return messages;
  }
}
