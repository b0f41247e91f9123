package dev.tarn.formats.iceberg;

import dev.tarn.api.error.ConflictException;
import dev.tarn.api.error.InvalidArgumentException;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.iceberg.MetadataUpdate;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.SnapshotSummary;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.rest.requests.UpdateTableRequest;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.TypeUtil;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.util.SnapshotUtil;

/** A commit to a table that exists. */
final class Updates {
  private Updates() {}

  static TableMetadata apply(TableMetadata base, UpdateTableRequest request) {
    request.requirements().forEach(requirement -> requirement.validate(base));
    TableMetadata.Builder builder = TableMetadata.buildFrom(base);
    request.updates().forEach(update -> update.applyTo(builder));
    TableMetadata next = builder.build();
    requireNoRaceWithExpiry(base, request.updates());
    requireMayFollow(base, next);
    return next;
  }

  static void requireMayFollow(TableMetadata base, TableMetadata next) {
    if (base.uuid() != null && !base.uuid().equalsIgnoreCase(next.uuid())) {
      throw new InvalidArgumentException(
          "A table's UUID cannot change: its readers would take it for another table.");
    }
    ReservedProperties.refuseIn(next, base.properties());
    requireSameValues(base, next);
  }

  /**
   * No requirement of the protocol covers these races. The library would drop a ref that has just
   * been set to an expiring snapshot, and would take a snapshot that rests on an expired one's
   * files.
   */
  private static void requireNoRaceWithExpiry(TableMetadata base, List<MetadataUpdate> updates) {
    Map<String, Long> refs = new HashMap<>();
    base.refs().forEach((name, ref) -> refs.put(name, ref.snapshotId()));
    Set<Long> added = new HashSet<>();
    Set<Long> removed = new HashSet<>();
    for (MetadataUpdate update : updates) {
      if (update instanceof MetadataUpdate.SetSnapshotRef set) {
        refs.put(set.name(), set.snapshotId());
      } else if (update instanceof MetadataUpdate.RemoveSnapshotRef remove) {
        refs.remove(remove.name());
      } else if (update instanceof MetadataUpdate.RemoveSnapshots remove) {
        removed.addAll(remove.snapshotIds());
      } else if (update instanceof MetadataUpdate.AddSnapshot add) {
        added.add(add.snapshot().snapshotId());
        sourcesOf(add.snapshot())
            .filter(
                id ->
                    base.snapshot(id) == null && !added.contains(id) && !base.snapshots().isEmpty())
            .findAny()
            .ifPresent(
                id -> {
                  throw new ConflictException(
                      "The new snapshot rests on snapshot %s, which has expired.".formatted(id));
                });
      }
    }
    refs.forEach(
        (name, id) -> {
          if (removed.contains(id)) {
            throw new ConflictException(
                "Snapshot %s cannot expire, since '%s' now refers to it.".formatted(id, name));
          }
        });
  }

  /** Its parent, and the snapshot that it was cherry-picked from. */
  private static Stream<Long> sourcesOf(Snapshot snapshot) {
    return Stream.concat(
        Stream.ofNullable(snapshot.parentId()),
        Stream.ofNullable(snapshot.summary())
            .flatMap(
                summary -> Stream.ofNullable(summary.get(SnapshotSummary.SOURCE_SNAPSHOT_ID_PROP)))
            .map(Long::valueOf));
  }

  /**
   * Iceberg's clients check a new schema, and its library takes whatever they send. One that
   * replaces the table leaves the old rows behind, and may give their columns any type.
   */
  private static void requireSameValues(TableMetadata base, TableMetadata next) {
    if (base.currentSchemaId() == next.currentSchemaId() || !keepsRows(base, next)) {
      return;
    }
    for (Types.NestedField old : TypeUtil.indexById(base.schema().asStruct()).values()) {
      Types.NestedField field = next.schema().findField(old.fieldId());
      if (field != null && !readsTheSame(old, field, next.formatVersion())) {
        throw new InvalidArgumentException(
            "The new schema could change the stored values of the column '%s', which is %s. Widen its type only and keep its initial default, or add a column and copy the values."
                .formatted(base.schema().findColumnName(old.fieldId()), old.type()));
      }
    }
  }

  private static boolean keepsRows(TableMetadata base, TableMetadata next) {
    Snapshot before = base.currentSnapshot();
    Snapshot after = next.currentSnapshot();
    return before != null
        && after != null
        && !(before.summary() != null
            && "0".equals(before.summary().get(SnapshotSummary.TOTAL_RECORDS_PROP)))
        && SnapshotUtil.isAncestorOf(after.snapshotId(), before.snapshotId(), next::snapshot);
  }

  private static boolean readsTheSame(Types.NestedField old, Types.NestedField field, int version) {
    Type from = old.type();
    Type to = field.type();
    if (from.equals(to)) {
      return Objects.equals(old.initialDefault(), field.initialDefault());
    }
    if (from.typeId() == Type.TypeID.UNKNOWN) {
      return true;
    }
    if (!to.isPrimitiveType()) {
      return from.typeId() == to.typeId();
    }
    boolean dateToTimestamp =
        version >= 3
            && from.typeId() == Type.TypeID.DATE
            && (to.equals(Types.TimestampType.withoutZone())
                || to.equals(Types.TimestampNanoType.withoutZone()));
    return dateToTimestamp || TypeUtil.isPromotionAllowed(from, to.asPrimitiveType());
  }
}
