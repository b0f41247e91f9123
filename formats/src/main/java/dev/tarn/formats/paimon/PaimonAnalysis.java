package dev.tarn.formats.paimon;

import static java.util.Objects.requireNonNull;

import dev.tarn.api.error.ConflictException;
import dev.tarn.api.maintenance.ColumnStatistics;
import dev.tarn.api.maintenance.TableStatistics;
import dev.tarn.api.type.Column;
import dev.tarn.formats.statistics.ThetaSketch;
import dev.tarn.formats.table.Analysis;
import dev.tarn.formats.table.Retention;
import dev.tarn.formats.table.TableVersion;
import java.io.IOException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicLong;
import org.apache.paimon.Snapshot;
import org.apache.paimon.data.GenericRow;
import org.apache.paimon.data.serializer.InternalSerializers;
import org.apache.paimon.data.serializer.Serializer;
import org.apache.paimon.manifest.PartitionEntry;
import org.apache.paimon.schema.TableSchema;
import org.apache.paimon.stats.ColStats;
import org.apache.paimon.stats.Statistics;
import org.apache.paimon.table.sink.TableCommitImpl;
import org.apache.paimon.types.DataField;
import org.apache.paimon.types.RowType;
import org.apache.paimon.utils.IOUtils;
import org.apache.paimon.utils.SnapshotManager;
import org.jspecify.annotations.Nullable;

/** The statistics file that an ANALYZE snapshot names, and that later snapshots inherit. */
final class PaimonAnalysis implements Analysis {
  private final TableFolder folder;
  private final @Nullable CatalogCommit catalog;
  private final PaimonVersion version;
  private final TableSchema schema;

  /** A null {@code catalog} commits straight to the folder. */
  PaimonAnalysis(TableFolder folder, @Nullable CatalogCommit catalog) {
    this.folder = folder;
    this.catalog = catalog;
    this.version = PaimonVersion.latest(folder);
    this.schema = version.table().schema();
  }

  @Override
  public TableVersion version() {
    return version;
  }

  @Override
  public Optional<TableStatistics> read() throws IOException {
    String file = file();
    if (file == null) {
      return Optional.empty();
    }
    Statistics stored = stored(file);
    if (stored.mergedRecordCount().isEmpty() && stored.colStats().isEmpty()) {
      return Optional.empty();
    }
    RowType then = folder.schemas().schema(stored.schemaId()).logicalRowType();
    List<ColumnStatistics> columns = new ArrayList<>();
    for (Column column : version.columns()) {
      DataField field = field(column.name());
      if (then.containsField(field.id())
          && then.getField(field.id()).type().equalsIgnoreNullable(field.type())) {
        ColStats<?> values = stored.colStats().get(then.getField(field.id()).name());
        if (values != null) {
          columns.add(describe(column, field, values));
        }
      }
    }
    return Optional.of(
        new TableStatistics(
            stored.snapshotId(),
            writtenAt(file),
            isStale(stored),
            boxed(stored.mergedRecordCount()),
            columns));
  }

  private static ColumnStatistics describe(Column column, DataField field, ColStats<?> values) {
    return new ColumnStatistics(
        column.name(),
        column.type(),
        boxed(values.nullCount()),
        boxed(values.distinctCount()),
        values.min().map(bound -> decode(field, bound)).orElse(null),
        values.max().map(bound -> decode(field, bound)).orElse(null),
        boxed(values.avgLen()),
        boxed(values.maxLen()));
  }

  private static @Nullable Object decode(DataField field, Object value) {
    return PaimonValues.decoder(RowType.of(field)).apply(GenericRow.of(value)).get(0);
  }

  @Override
  public Sketch sketch(Column column) {
    return new ThetaSketch();
  }

  @Override
  public Written write(TableStatistics statistics) {
    Map<String, ColStats<?>> columns = new HashMap<>();
    for (ColumnStatistics column : statistics.columns()) {
      DataField field = field(column.name());
      columns.put(
          column.name(),
          ColStats.newColStats(
              field.id(),
              column.distinct(),
              bound(field, column.min()),
              bound(field, column.max()),
              column.nulls(),
              column.averageLength(),
              column.maxLength()));
    }
    long rows = requireNonNull(statistics.rows());
    return commit(new Statistics(version.number(), schema.id(), rows, size(rows), columns));
  }

  /** Every later commit parses the bounds, so one that Paimon cannot read back is left out. */
  @SuppressWarnings("unchecked")
  private static @Nullable Comparable<Object> bound(DataField field, @Nullable Object value) {
    if (value == null) {
      return null;
    }
    Object encoded = PaimonValues.encode(field, value);
    Serializer<Object> text = InternalSerializers.create(field.type());
    try {
      return text.deserializeFromString(text.serializeToString(encoded)).equals(encoded)
          ? (Comparable<Object>) encoded
          : null;
    } catch (RuntimeException unreadable) {
      return null;
    }
  }

  /** The share of the files that is left once deleted and replaced records are taken out. */
  private long size(long rows) {
    List<PartitionEntry> partitions =
        version.table().newSnapshotReader().withSnapshot(version.number()).partitionEntries();
    long bytes = partitions.stream().mapToLong(PartitionEntry::fileSizeInBytes).sum();
    long records = partitions.stream().mapToLong(PartitionEntry::recordCount).sum();
    return (long) (bytes * Math.min(1, (double) rows / Math.max(1, records)));
  }

  @Override
  public Written forgetBounds(Retention retention) throws IOException {
    String file = file();
    if (file == null || retention.covers(writtenAt(file))) {
      return Written.NO_VERSION;
    }
    Statistics stored = stored(file);
    if (!isStale(stored)
        || stored.colStats().values().stream()
            .allMatch(column -> column.min().isEmpty() && column.max().isEmpty())) {
      return Written.NO_VERSION;
    }
    Map<String, ColStats<?>> columns = new HashMap<>(stored.colStats());
    columns.replaceAll(
        (name, column) ->
            ColStats.newColStats(
                column.colId(),
                boxed(column.distinctCount()),
                null,
                null,
                boxed(column.nullCount()),
                boxed(column.avgLen()),
                boxed(column.maxLen())));
    return commit(
        new Statistics(
            stored.snapshotId(),
            stored.schemaId(),
            boxed(stored.mergedRecordCount()),
            boxed(stored.mergedRecordSize()),
            columns));
  }

  /** Unlike a commit of files, this one is followed by no expiry. */
  private Written commit(Statistics statistics) {
    folder.requireExclusiveWrites();
    AtomicLong id = new AtomicLong();
    GuardedCommit guarded =
        new GuardedCommit(
            snapshot -> {
              if (Replacement.isPending(folder)) {
                throw new GuardedCommit.Refusal(
                    new ConflictException("it is being replaced; try again afterwards"));
              }
              id.set(snapshot.id());
            },
            catalog);
    TableSchema latest = folder.schema();
    TableCommitImpl commit =
        folder.table(latest, latest.options(), guarded).newCommit("tarn-" + UUID.randomUUID());
    try {
      guarded.run(() -> commit.updateStatistics(statistics));
    } catch (GuardedCommit.Refusal refusal) {
      throw refusal.reason();
    } finally {
      IOUtils.closeQuietly(commit);
    }
    return new Written(id.get(), catalog == null);
  }

  private @Nullable String file() {
    return version.number() == TableVersion.NONE
        ? null
        : folder.snapshots().snapshot(version.number()).statistics();
  }

  private Statistics stored(String file) {
    return version.table().store().newStatsFileHandler().readStats(file);
  }

  private Instant writtenAt(String file) throws IOException {
    return folder
        .storage()
        .describe(folder.location().resolve("statistics").resolve(file))
        .modified();
  }

  private boolean isStale(Statistics stored) {
    SnapshotManager snapshots = folder.snapshots();
    for (long id = version.number(); id > stored.snapshotId(); id--) {
      if (!snapshots.snapshotExists(id)
          || snapshots.snapshot(id).commitKind() != Snapshot.CommitKind.ANALYZE) {
        return true;
      }
    }
    return false;
  }

  private DataField field(String column) {
    return schema.logicalRowType().getField(column);
  }

  private static @Nullable Long boxed(OptionalLong value) {
    return value.isPresent() ? Long.valueOf(value.getAsLong()) : null;
  }
}
