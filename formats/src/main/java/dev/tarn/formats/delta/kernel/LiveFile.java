package dev.tarn.formats.delta.kernel;

import static java.util.Objects.requireNonNull;

import dev.tarn.formats.table.RowIds;
import io.delta.kernel.Snapshot;
import io.delta.kernel.data.FilteredColumnarBatch;
import io.delta.kernel.data.Row;
import io.delta.kernel.engine.Engine;
import io.delta.kernel.internal.actions.AddFile;
import io.delta.kernel.internal.actions.RemoveFile;
import io.delta.kernel.internal.actions.SingleAction;
import io.delta.kernel.internal.data.DelegateRow;
import io.delta.kernel.internal.data.GenericRow;
import io.delta.kernel.internal.util.VectorUtils;
import io.delta.kernel.types.BooleanType;
import io.delta.kernel.types.LongType;
import io.delta.kernel.types.StringType;
import io.delta.kernel.types.StructType;
import io.delta.kernel.utils.CloseableIterator;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * What the log says of a data file that a snapshot holds.
 *
 * @param path a URI, which may be relative to the table's folder
 * @param statistics JSON, if the file has any and they were asked for
 * @param rowIds present under row tracking
 */
public record LiveFile(
    String path,
    long size,
    long modified,
    Map<String, @Nullable String> partitionValues,
    @Nullable DeletionVector deletionVector,
    @Nullable String statistics,
    @Nullable RowIds rowIds) {
  /** Kernel replays a log backwards, but people expect rows in the order they were appended in. */
  public static List<LiveFile> oldestFirst(Snapshot snapshot, Engine engine, boolean withStatistics)
      throws IOException {
    List<LiveFile> files = new ArrayList<>();
    try (CloseableIterator<AddFile> scan = scan(snapshot, engine, withStatistics)) {
      scan.forEachRemaining(file -> files.add(of(file, withStatistics)));
    }
    files.sort(Comparator.comparingLong(LiveFile::modified));
    return files;
  }

  /** Visits the files in no order, and holds none of them. */
  public static void forEach(Snapshot snapshot, Engine engine, Consumer<LiveFile> visitor)
      throws IOException {
    try (CloseableIterator<AddFile> scan = scan(snapshot, engine, false)) {
      scan.forEachRemaining(file -> visitor.accept(of(file, false)));
    }
  }

  public static boolean anyIn(Snapshot snapshot, Engine engine) {
    try (CloseableIterator<AddFile> scan = scan(snapshot, engine, false)) {
      return scan.hasNext();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** The actions that take files out of the table, which are chosen by their {@link #path}. */
  public static List<Row> removals(Snapshot snapshot, Engine engine, Predicate<String> chosen)
      throws IOException {
    return removals(snapshot, engine, file -> chosen.test(path(file)), true);
  }

  /**
   * The actions that take out files whose rows stay in the table. Empty if the snapshot lacks one
   * of them, or has other rows of it deleted.
   */
  public static Optional<List<Row>> removalsOfUnchanged(
      Snapshot snapshot, Engine engine, List<LiveFile> files) throws IOException {
    Set<List<Object>> states = files.stream().map(LiveFile::state).collect(Collectors.toSet());
    return Optional.of(
            removals(snapshot, engine, file -> states.contains(of(file, false).state()), false))
        .filter(actions -> actions.size() == files.size());
  }

  private List<Object> state() {
    return Arrays.asList(path, deletionVector, rowIds);
  }

  private static List<Row> removals(
      Snapshot snapshot, Engine engine, Predicate<AddFile> chosen, boolean dataChange)
      throws IOException {
    List<Row> actions = new ArrayList<>();
    Optional<Long> now = Optional.of(System.currentTimeMillis());
    try (CloseableIterator<AddFile> scan = scan(snapshot, engine, false).filter(chosen::test)) {
      scan.forEachRemaining(
          file ->
              actions.add(
                  SingleAction.createRemoveFileSingleAction(
                      new DelegateRow(
                          file.toRemoveFileRow(dataChange, now),
                          Map.of(RemoveFile.FULL_SCHEMA.indexOf("path"), path(file))))));
    }
    return actions;
  }

  /** The action that adds this file, which has no deletion vector. */
  public Row addition(boolean dataChange) {
    StructType add = AddFile.FULL_SCHEMA;
    return SingleAction.createAddFileSingleAction(
        new GenericRow(
            add,
            Map.of(
                add.indexOf("path"),
                path,
                add.indexOf("partitionValues"),
                VectorUtils.stringStringMapValue(partitionValues),
                add.indexOf("size"),
                size,
                add.indexOf("modificationTime"),
                modified,
                add.indexOf("dataChange"),
                dataChange,
                add.indexOf("stats"),
                requireNonNull(statistics))));
  }

  /** The action that makes this a file of the change data feed. */
  public Row asChanges() {
    StructType cdc =
        new StructType()
            .add("path", StringType.STRING)
            .add(AddFile.FULL_SCHEMA.get("partitionValues"))
            .add("size", LongType.LONG)
            .add("dataChange", BooleanType.BOOLEAN);
    Map<Integer, Object> values =
        Map.of(0, path, 1, VectorUtils.stringStringMapValue(partitionValues), 2, size, 3, false);
    return new GenericRow(new StructType().add("cdc", cdc), Map.of(0, new GenericRow(cdc, values)));
  }

  static CloseableIterator<AddFile> scan(Snapshot snapshot, Engine engine, boolean withStatistics) {
    return snapshot
        .getScanBuilder()
        .build()
        .getScanFiles(engine, withStatistics)
        .flatMap(FilteredColumnarBatch::getRows)
        .map(row -> new AddFile(row.getStruct(row.getSchema().indexOf("add"))));
  }

  private static String path(AddFile file) {
    return LoggedPaths.unmask(file.getPath());
  }

  static LiveFile of(AddFile file, boolean withStatistics) {
    return new LiveFile(
        path(file),
        file.getSize(),
        file.getModificationTime(),
        VectorUtils.toJavaMap(file.getPartitionValues()),
        file.getDeletionVector().map(DeletionVector::of).orElse(null),
        withStatistics ? file.getStatsJson().orElse(null) : null,
        file.getBaseRowId()
            .flatMap(
                first ->
                    file.getDefaultRowCommitVersion().map(version -> new RowIds(first, version)))
            .orElse(null));
  }
}
