package dev.tarn.formats.paimon;

import dev.tarn.api.error.InvalidArgumentException;
import dev.tarn.formats.table.RowChange;
import java.io.IOException;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.apache.paimon.CoreOptions;
import org.apache.paimon.data.BinaryRow;
import org.apache.paimon.data.InternalRow;
import org.apache.paimon.data.serializer.InternalRowSerializer;
import org.apache.paimon.disk.IOManager;
import org.apache.paimon.reader.RecordReader;
import org.apache.paimon.table.source.DataSplit;
import org.apache.paimon.table.source.TableRead;
import org.apache.paimon.types.RowKind;
import org.apache.paimon.types.RowType;
import org.apache.paimon.utils.ProjectedRow;
import org.apache.paimon.utils.UserDefinedSeqComparator;
import org.jspecify.annotations.Nullable;

/**
 * Changes a table that has a primary key as Paimon does: the old rows are retracted by new records,
 * and no file is taken out. So streaming readers, changelogs and deletion vectors all follow.
 */
final class KeyChanges {
  private final WriteAttempt attempt;
  private final RemovedFiles removed;
  private final IOManager spills;
  private final CoreOptions options;
  private final Function<InternalRow, BinaryRow> keys;
  private final Function<InternalRow, BinaryRow> sequences;
  private final @Nullable Comparator<InternalRow> sequenceOrder;

  /** The sequence fields of the retracted rows by their keys, if the table has such fields. */
  private final Map<BinaryRow, BinaryRow> retracted = new HashMap<>();

  /** The same for rows that earlier commits have deleted. It is read when first needed. */
  private @Nullable Map<BinaryRow, BinaryRow> deleted;

  private boolean begun;

  KeyChanges(WriteAttempt attempt, IOManager spills) {
    RowType type = attempt.table().rowType();
    this.attempt = attempt;
    this.removed = attempt.removed().orElseThrow();
    this.spills = spills;
    this.options = attempt.table().coreOptions();
    this.keys = projection(type, attempt.table().primaryKeys());
    this.sequences = projection(type, options.sequenceField());
    this.sequenceOrder =
        UserDefinedSeqComparator.create(type.project(options.sequenceField()), options);
  }

  void add(RowChange change, InternalRow row) throws IOException {
    begun = true;
    if (sequenceOrder != null && change.takesOut()) {
      retracted.put(keys.apply(row), sequences.apply(row));
    } else if (sequenceOrder != null) {
      requireNoSetback(row, sequenceOrder);
    }
    row.setRowKind(
        switch (change) {
          case DELETE -> RowKind.DELETE;
          case UPDATE_BEFORE ->
              options.ignoreUpdateBefore() ? RowKind.DELETE : RowKind.UPDATE_BEFORE;
          case UPDATE_AFTER -> RowKind.UPDATE_AFTER;
          case INSERT -> RowKind.INSERT;
        });
    attempt.add(row);
  }

  /** A writer that tells of no changes gives every row that is to stay, so all old ones must go. */
  void retractUnlessTold() throws IOException {
    if (!begun) {
      begun = true;
      read(attempt.table().newRead(), removed.inBase(), row -> add(RowChange.DELETE, row));
    }
  }

  /** Paimon would drop such a row without a word, even in favour of a record of a deletion. */
  private void requireNoSetback(InternalRow row, Comparator<InternalRow> order) throws IOException {
    BinaryRow key = keys.apply(row);
    boolean replaces = retracted.containsKey(key);
    BinaryRow old = (replaces ? retracted : deleted()).get(key);
    if (old != null && order.compare(sequences.apply(row), old) < 0) {
      throw new InvalidArgumentException(
          "its sequence.field %s would go back%s, and Paimon keeps the row that is furthest on"
              .formatted(
                  String.join(", ", options.sequenceField()),
                  replaces ? "" : " behind that of a deleted row with the same key"));
    }
  }

  private Map<BinaryRow, BinaryRow> deleted() throws IOException {
    if (deleted == null) {
      Map<BinaryRow, BinaryRow> found = new HashMap<>();
      read(
          attempt.table().newRead().forceKeepDelete(),
          removed.withDeletions(),
          row -> {
            if (row.getRowKind().isRetract()) {
              found.put(keys.apply(row), sequences.apply(row));
            }
          });
      deleted = found;
    }
    return deleted;
  }

  private interface Records {
    void take(InternalRow row) throws IOException;
  }

  private void read(TableRead read, List<DataSplit> splits, Records records) throws IOException {
    for (DataSplit split : splits) {
      try (RecordReader<InternalRow> reader = read.withIOManager(spills).createReader(split)) {
        for (var batch = reader.readBatch(); batch != null; batch = reader.readBatch()) {
          for (InternalRow row = batch.next(); row != null; row = batch.next()) {
            records.take(row);
          }
          batch.releaseBatch();
        }
      }
    }
  }

  private static Function<InternalRow, BinaryRow> projection(RowType type, List<String> fields) {
    ProjectedRow projected = ProjectedRow.from(type.getFieldIndices(fields));
    InternalRowSerializer serializer = new InternalRowSerializer(type.project(fields));
    return row -> {
      BinaryRow values = serializer.toBinaryRow(projected.replaceRow(row)).copy();
      // The kind is part of what makes two of them equal.
      values.setRowKind(RowKind.INSERT);
      return values;
    };
  }
}
