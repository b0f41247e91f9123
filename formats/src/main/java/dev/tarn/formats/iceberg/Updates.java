package dev.tarn.formats.iceberg;

import dev.tarn.api.error.InvalidArgumentException;
import java.util.Objects;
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
    if (base.uuid() != null && !base.uuid().equalsIgnoreCase(next.uuid())) {
      throw new InvalidArgumentException(
          "A table's UUID cannot change: its readers would take it for another table.");
    }
    ReservedProperties.refuseIn(next, base.properties());
    requireSameValues(base, next);
    return next;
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
