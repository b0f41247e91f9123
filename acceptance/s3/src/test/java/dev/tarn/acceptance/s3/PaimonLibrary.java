package dev.tarn.acceptance.s3;

import dev.tarn.api.rows.Row;
import dev.tarn.formats.table.TableFile;
import dev.tarn.storage.Location;
import dev.tarn.storage.WriteMode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.paimon.append.AppendCompactTask;
import org.apache.paimon.data.BinaryString;
import org.apache.paimon.data.Decimal;
import org.apache.paimon.data.InternalArray;
import org.apache.paimon.data.InternalMap;
import org.apache.paimon.data.InternalRow;
import org.apache.paimon.data.Timestamp;
import org.apache.paimon.deletionvectors.BitmapDeletionVector;
import org.apache.paimon.deletionvectors.DeletionVector;
import org.apache.paimon.deletionvectors.append.BaseAppendDeleteFileMaintainer;
import org.apache.paimon.fs.local.LocalFileIO;
import org.apache.paimon.io.CompactIncrement;
import org.apache.paimon.io.DataIncrement;
import org.apache.paimon.manifest.IndexManifestEntry;
import org.apache.paimon.operation.BaseAppendFileStoreWrite;
import org.apache.paimon.predicate.PredicateBuilder;
import org.apache.paimon.reader.RecordReader;
import org.apache.paimon.table.FileStoreTable;
import org.apache.paimon.table.FileStoreTableFactory;
import org.apache.paimon.table.sink.BatchTableCommit;
import org.apache.paimon.table.sink.CommitMessage;
import org.apache.paimon.table.sink.CommitMessageImpl;
import org.apache.paimon.table.source.DataSplit;
import org.apache.paimon.table.source.ReadBuilder;
import org.apache.paimon.table.source.Split;
import org.apache.paimon.types.ArrayType;
import org.apache.paimon.types.DataType;
import org.apache.paimon.types.DateType;
import org.apache.paimon.types.MapType;
import org.apache.paimon.types.RowType;
import org.apache.paimon.types.TimestampType;
import org.apache.paimon.utils.InternalRowUtils;

/**
 * Paimon's Java library. It works on a copy of the table, and what it adds there is copied back.
 */
record PaimonLibrary(TestTable table) implements Library {
  @Override
  public Reader open(Path scratch) throws IOException {
    return new TableReader(copy(scratch));
  }

  @Override
  public void deleteRow(TableFile file, int position, Path scratch) throws IOException {
    FileStoreTable copy = copy(scratch);
    String name = file.location().lastSegment();
    DataSplit split =
        copy.newSnapshotReader().read().dataSplits().stream()
            .filter(it -> it.dataFiles().stream().anyMatch(data -> data.fileName().equals(name)))
            .findFirst()
            .orElseThrow();
    DeletionVector vector = new BitmapDeletionVector();
    vector.delete(position);
    BaseAppendDeleteFileMaintainer vectors =
        BaseAppendDeleteFileMaintainer.forUnawareAppend(
            copy.store().newIndexFileHandler(),
            copy.snapshotManager().latestSnapshot(),
            split.partition());
    vectors.notifyNewDeletionVector(name, vector);
    commit(
        copy,
        scratch,
        List.of(
            new CommitMessageImpl(
                split.partition(),
                split.bucket(),
                split.totalBuckets(),
                DataIncrement.indexIncrement(
                    vectors.persist().stream().map(IndexManifestEntry::indexFile).toList()),
                CompactIncrement.emptyIncrement())));
  }

  /** Rewrites the files of each partition of an append table as one. */
  void compact(Path scratch) throws Exception {
    FileStoreTable copy = copy(scratch);
    BaseAppendFileStoreWrite write = (BaseAppendFileStoreWrite) copy.store().newWrite("compactor");
    List<CommitMessage> messages = new ArrayList<>();
    for (DataSplit split : copy.newSnapshotReader().read().dataSplits()) {
      messages.add(
          new AppendCompactTask(split.partition(), split.dataFiles()).doCompact(copy, write));
    }
    write.close();
    commit(copy, scratch, messages);
  }

  private FileStoreTable copy(Path scratch) throws IOException {
    return FileStoreTableFactory.create(
        LocalFileIO.create(), new org.apache.paimon.fs.Path(table.copyTo(scratch).toString()));
  }

  private void commit(FileStoreTable copy, Path scratch, List<CommitMessage> messages)
      throws IOException {
    try (BatchTableCommit commit = copy.newBatchWriteBuilder().newCommit()) {
      commit.commit(messages);
    } catch (Exception e) {
      throw new IOException(e);
    }
    Set<Location> known = table.everyFile();
    try (Stream<Path> files = Files.walk(scratch)) {
      for (Path file : files.filter(Files::isRegularFile).toList()) {
        Location target = table.folder.resolve(scratch.relativize(file).toString());
        if (!known.contains(target)) {
          table.storage.createFolders(target.parent());
          table.storage.write(target, WriteMode.IF_ABSENT, out -> Files.copy(file, out));
        }
      }
    }
  }

  private record TableReader(FileStoreTable table) implements Reader {
    @Override
    public List<Row> rows() throws IOException {
      ReadBuilder read = table.newReadBuilder();
      return read(read, read.newScan().plan().splits());
    }

    @Override
    public Found find(String column, Object value) throws IOException {
      PredicateBuilder filters = new PredicateBuilder(table.rowType());
      int field = filters.indexOf(column);
      ReadBuilder read =
          table
              .newReadBuilder()
              .withProjection(IntStream.of(0, field).distinct().toArray())
              .withFilter(
                  value == null
                      ? filters.isNull(field)
                      : filters.equal(
                          field,
                          value instanceof byte[]
                              ? value
                              : PredicateBuilder.convertJavaObject(
                                  table.rowType().getTypeAt(field), value)));
      List<Split> splits = read.newScan().plan().splits();
      return new Found(
          splits.stream().mapToInt(split -> ((DataSplit) split).dataFiles().size()).sum(),
          read(read, splits).stream().map(row -> row.get(0)).toList());
    }
  }

  private static List<Row> read(ReadBuilder read, List<Split> splits) throws IOException {
    List<Row> rows = new ArrayList<>();
    RecordReader<InternalRow> reader = read.newRead().createReader(splits);
    reader.forEachRemaining(row -> rows.add((Row) value(read.readType(), row)));
    return rows;
  }

  private static Object value(DataType type, Object value) {
    if (value instanceof InternalRow row && type instanceof RowType fields) {
      return Row.of(
          IntStream.range(0, fields.getFieldCount())
              .mapToObj(
                  i ->
                      value(fields.getTypeAt(i), InternalRowUtils.get(row, i, fields.getTypeAt(i))))
              .toArray());
    }
    if (value instanceof InternalArray array) {
      return elements(((ArrayType) type).getElementType(), array);
    }
    if (value instanceof InternalMap entries) {
      List<Object> keys = elements(((MapType) type).getKeyType(), entries.keyArray());
      List<Object> items = elements(((MapType) type).getValueType(), entries.valueArray());
      Map<Object, Object> map = new HashMap<>();
      IntStream.range(0, keys.size()).forEach(i -> map.put(keys.get(i), items.get(i)));
      return map;
    }
    if (value instanceof Timestamp timestamp) {
      LocalDateTime time = timestamp.toLocalDateTime();
      return type instanceof TimestampType ? time : time.toInstant(ZoneOffset.UTC);
    }
    if (value instanceof Integer days && type instanceof DateType) {
      return LocalDate.ofEpochDay(days);
    }
    if (value instanceof Decimal decimal) {
      return decimal.toBigDecimal();
    }
    return value instanceof BinaryString text ? text.toString() : value;
  }

  private static List<Object> elements(DataType type, InternalArray array) {
    return IntStream.range(0, array.size())
        .mapToObj(i -> value(type, InternalRowUtils.get(array, i, type)))
        .toList();
  }
}
