package dev.tarn.acceptance.maintenance;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.tarn.api.table.TableBuilder;
import dev.tarn.formats.table.TableFile;
import dev.tarn.json.Json;
import dev.tarn.storage.Location;
import dev.tarn.storage.WriteMode;
import io.delta.kernel.internal.deletionvectors.Base85Codec;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.List;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Table;
import org.apache.iceberg.data.GenericFileWriterFactory;
import org.apache.iceberg.data.GenericRecord;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.deletes.BaseDVFileWriter;
import org.apache.iceberg.deletes.EqualityDeleteWriter;
import org.apache.iceberg.deletes.PositionDelete;
import org.apache.iceberg.deletes.PositionDeleteWriter;
import org.apache.iceberg.io.CloseableIterable;
import org.apache.iceberg.io.OutputFileFactory;
import org.apache.paimon.deletionvectors.BitmapDeletionVector;
import org.apache.paimon.deletionvectors.DeletionVector;
import org.apache.paimon.deletionvectors.append.BaseAppendDeleteFileMaintainer;
import org.apache.paimon.io.CompactIncrement;
import org.apache.paimon.io.DataIncrement;
import org.apache.paimon.manifest.IndexManifestEntry;
import org.apache.paimon.table.BucketMode;
import org.apache.paimon.table.FileStoreTable;
import org.apache.paimon.table.sink.BatchTableCommit;
import org.apache.paimon.table.sink.CommitMessageImpl;
import org.apache.paimon.table.source.DataSplit;
import org.roaringbitmap.RoaringBitmap;

/** Commits to a table on the local disk of kinds that Tarn does not make itself. */
final class OtherEngines {
  private static final int PORTABLE_BITMAP = 1681511377;

  private OtherEngines() {}

  /** The definition, with what it takes to delete single rows of a file. */
  static TableBuilder withVectors(TableKind kind, TableBuilder table) {
    return switch (kind) {
      case DELTA -> table.option("delta.enableDeletionVectors", "true");
      case CATALOG_MANAGED_DELTA, ICEBERG, ICEBERG_V3 -> table;
      case PAIMON, KEYED_PAIMON -> table.option("deletion-vectors.enabled", "true");
    };
  }

  /** Deletes a row of a file that has no deletes yet, and leaves the file as it is. */
  static void deleteRow(TestTable table, TableFile file, int position) {
    try {
      switch (table.kind) {
        case DELTA -> deleteInDelta(table, file, position);
        case ICEBERG, ICEBERG_V3 -> deleteInIceberg(table, file, position);
        case PAIMON -> deleteInPaimon(table, file, position);
        case CATALOG_MANAGED_DELTA, KEYED_PAIMON -> throw new AssertionError(table.kind);
      }
    } catch (Exception e) {
      throw new AssertionError(e);
    }
  }

  /** Deletes the rows that have an id, in the partition of a file of an Iceberg table. */
  static void deleteEqual(TestTable table, TableFile file, int id) {
    try {
      Table loaded = Libraries.iceberg(table);
      DataFile data = entryOf(loaded, file);
      Schema key = loaded.schema().select("id");
      EqualityDeleteWriter<Record> writer =
          new GenericFileWriterFactory.Builder(loaded)
              .equalityFieldIds(new int[] {key.findField("id").fieldId()})
              .equalityDeleteRowSchema(key)
              .build()
              .newEqualityDeleteWriter(
                  newFiles(loaded, FileFormat.PARQUET).newOutputFile(),
                  loaded.specs().get(data.specId()),
                  data.partition());
      try (writer) {
        writer.write(GenericRecord.create(key).copy("id", id));
      }
      loaded.newRowDelta().addDeletes(writer.toDeleteFile()).commit();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** The actions of a kind in a version of a Delta table. */
  static List<ObjectNode> actions(TestTable table, long version, String kind) throws IOException {
    return table
        .storage
        .readString(commit(table, version))
        .lines()
        .map(line -> Json.parse(line.getBytes(UTF_8), "The action").path(kind))
        .filter(JsonNode::isObject)
        .map(ObjectNode.class::cast)
        .toList();
  }

  /** Writes a Delta table's next version. */
  static void commitActions(TestTable table, String actions) throws IOException {
    table.storage.write(
        commit(table, table.stored().version(null).number() + 1), WriteMode.IF_ABSENT, actions);
  }

  private static Location commit(TestTable table, long version) {
    return table.folder.resolve("_delta_log/%020d.json".formatted(version));
  }

  private static void deleteInDelta(TestTable table, TableFile file, int position)
      throws IOException {
    RoaringBitmap bitmap = RoaringBitmap.bitmapOf(position);
    ByteBuffer bytes =
        ByteBuffer.allocate(16 + bitmap.serializedSizeInBytes()).order(ByteOrder.LITTLE_ENDIAN);
    bitmap.serialize(bytes.putInt(PORTABLE_BITMAP).putLong(1).putInt(0));
    for (long version = table.stored().version(null).number(); ; version--) {
      for (ObjectNode add : actions(table, version, "add")) {
        if (add.path("path").asText().endsWith(file.location().lastSegment())) {
          ObjectNode remove = add.deepCopy().put("deletionTimestamp", System.currentTimeMillis());
          add.put("dataChange", true)
              .putObject("deletionVector")
              .put("storageType", "i")
              .put("pathOrInlineDv", Base85Codec.encodeBytes(bytes.array()))
              .put("sizeInBytes", bytes.capacity())
              .put("cardinality", 1);
          commitActions(
              table,
              "{\"remove\":%s}\n{\"add\":%s}\n".formatted(remove.put("dataChange", true), add));
          return;
        }
      }
    }
  }

  private static void deleteInIceberg(TestTable table, TableFile file, int position)
      throws IOException {
    Table loaded = Libraries.iceberg(table);
    DataFile data = entryOf(loaded, file);
    DeleteFile deletes;
    if (table.kind == TableKind.ICEBERG_V3) {
      BaseDVFileWriter writer =
          new BaseDVFileWriter(newFiles(loaded, FileFormat.PUFFIN), location -> null);
      try (writer) {
        writer.delete(data.location(), position, loaded.spec(), data.partition());
      }
      deletes = writer.result().deleteFiles().get(0);
    } else {
      PositionDeleteWriter<Record> writer =
          new GenericFileWriterFactory.Builder(loaded)
              .build()
              .newPositionDeleteWriter(
                  newFiles(loaded, FileFormat.PARQUET).newOutputFile(),
                  loaded.spec(),
                  data.partition());
      try (writer) {
        writer.write(PositionDelete.<Record>create().set(data.location(), position));
      }
      deletes = writer.toDeleteFile();
    }
    loaded.newRowDelta().addDeletes(deletes).commit();
  }

  private static OutputFileFactory newFiles(Table table, FileFormat format) {
    return OutputFileFactory.builderFor(table, 0, 0).format(format).build();
  }

  private static DataFile entryOf(Table table, TableFile file) throws IOException {
    try (CloseableIterable<FileScanTask> tasks = table.newScan().planFiles()) {
      for (FileScanTask task : tasks) {
        if (task.file().location().endsWith(file.location().lastSegment())) {
          return task.file();
        }
      }
    }
    throw new AssertionError("The table lacks " + file.location());
  }

  private static void deleteInPaimon(TestTable table, TableFile file, int position)
      throws Exception {
    FileStoreTable loaded = Libraries.paimon(table.folder.toPath());
    String name = file.location().lastSegment();
    DataSplit split =
        loaded.newSnapshotReader().read().dataSplits().stream()
            .filter(it -> it.dataFiles().stream().anyMatch(data -> data.fileName().equals(name)))
            .findFirst()
            .orElseThrow();
    DeletionVector vector = new BitmapDeletionVector();
    vector.delete(position);
    var indexes = loaded.store().newIndexFileHandler();
    var latest = loaded.snapshotManager().latestSnapshot();
    BaseAppendDeleteFileMaintainer vectors =
        loaded.bucketMode() == BucketMode.BUCKET_UNAWARE
            ? BaseAppendDeleteFileMaintainer.forUnawareAppend(indexes, latest, split.partition())
            : BaseAppendDeleteFileMaintainer.forBucketedAppend(
                indexes, latest, split.partition(), split.bucket());
    vectors.notifyNewDeletionVector(name, vector);
    DataIncrement change =
        DataIncrement.indexIncrement(
            vectors.persist().stream().map(IndexManifestEntry::indexFile).toList());
    try (BatchTableCommit commit = loaded.newBatchWriteBuilder().newCommit()) {
      commit.commit(
          List.of(
              new CommitMessageImpl(
                  split.partition(),
                  split.bucket(),
                  split.totalBuckets(),
                  change,
                  CompactIncrement.emptyIncrement())));
    }
  }
}
