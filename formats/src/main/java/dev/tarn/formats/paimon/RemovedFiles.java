package dev.tarn.formats.paimon;

import dev.tarn.api.error.ConflictException;
import dev.tarn.api.error.InvalidArgumentException;
import dev.tarn.api.error.TarnException;
import dev.tarn.api.error.UnsupportedException;
import dev.tarn.formats.table.Filter;
import dev.tarn.formats.table.Removal;
import dev.tarn.storage.Location;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.Supplier;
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
    this.removal = removal;
    if (keyed) {
      var unused =
          messages(
              (PaimonVersion) removal.base(),
              () ->
                  new InvalidArgumentException(
                      "files whose keys are merged can only be taken out together, or older rows would come back"));
    }
  }

  /**
   * What takes the files out of a snapshot.
   *
   * @throws ConflictException if what the change rests on is no longer as it was there. That
   *     includes a newer file whose keys are merged with theirs
   */
  List<CommitMessage> messages(long snapshot) throws IOException {
    PaimonVersion version =
        new PaimonVersion(folder, schema, snapshot < Snapshot.FIRST_SNAPSHOT_ID ? null : snapshot);
    removal.requireUnchangedIn(version);
    return messages(version, Removal.Files::conflict);
  }

  private List<CommitMessage> messages(PaimonVersion version, Supplier<TarnException> ifParted) {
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
        throw ifParted.get();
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
