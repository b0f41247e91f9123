package dev.tarn.formats.iceberg.scan;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.tarn.api.error.InvalidArgumentException;
import dev.tarn.json.Fields;
import dev.tarn.json.Json;
import dev.tarn.json.ModelJson;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Optional;
import org.apache.iceberg.DataOperations;
import org.apache.iceberg.MetadataColumns;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.expressions.Binder;
import org.apache.iceberg.rest.requests.PlanTableScanRequest;
import org.apache.iceberg.rest.requests.PlanTableScanRequestParser;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.util.SnapshotUtil;
import org.jspecify.annotations.Nullable;

/**
 * A scan, pinned to snapshots that never change. As text it is a plan's id and its tasks, so no
 * node keeps anything, and it grants nothing that a new request would not.
 *
 * @param table the table's UUID
 * @param after the snapshot that an incremental scan starts after
 * @param snapshot the one to read, or the last of an incremental scan; null for an empty table
 * @param filter in JSON, as the client sent it
 */
record ScanPlan(
    String table,
    @Nullable Long after,
    @Nullable Long snapshot,
    int schemaId,
    String filter,
    boolean caseSensitive,
    List<String> statsFields,
    Position position) {
  /**
   * Where a page starts: at which of the snapshots, which of its manifests, and after how many of
   * that one's files.
   */
  record Position(int snapshot, int manifest, int files) {
    static final Position START = new Position(0, 0, 0);
  }

  static ScanPlan of(TableMetadata table, String text) {
    ObjectNode json =
        (ObjectNode) Fields.of(Json.parse(text.getBytes(UTF_8), "The request's body"), "").node();
    JsonNode given = json.remove("filter");
    String filter = given == null || given.isNull() ? "true" : given.toString();
    PlanTableScanRequest request = PlanTableScanRequestParser.fromJson(json);
    Long asked = request.endSnapshotId() == null ? request.snapshotId() : request.endSnapshotId();
    Snapshot snapshot = asked == null ? table.currentSnapshot() : table.snapshot(asked);
    if (asked != null && snapshot == null) {
      throw new InvalidArgumentException(
          "The table has no snapshot %s. It may have expired.".formatted(asked));
    }
    Schema schema =
        request.useSnapshotSchema() && snapshot != null && snapshot.schemaId() != null
            ? table.schemasById().getOrDefault(snapshot.schemaId(), table.schema())
            : table.schema();
    // Which columns are read makes no difference to the files.
    requireNonNullElse(request.select(), List.<String>of()).stream()
        .filter(name -> !name.equals("*") && !MetadataColumns.isMetadataColumn(name))
        .forEach(name -> field(schema, name, request.caseSensitive()));
    var unused =
        Binder.bind(schema.asStruct(), Predicates.parse(filter, schema), request.caseSensitive());
    return new ScanPlan(
        String.valueOf(table.uuid()),
        request.startSnapshotId(),
        snapshot == null ? null : snapshot.snapshotId(),
        schema.schemaId(),
        filter,
        request.caseSensitive(),
        requireNonNullElse(request.statsFields(), List.<String>of()).stream()
            .map(name -> field(schema, name, request.caseSensitive()))
            .toList(),
        Position.START);
  }

  /** Empty if the text is no plan, or one of snapshots that the table does not have. */
  static Optional<ScanPlan> parse(TableMetadata table, String text) {
    try {
      return Optional.of(
              ModelJson.read(
                  Json.parse(Base64.getUrlDecoder().decode(text), "The plan"), ScanPlan.class))
          .filter(
              plan ->
                  plan.table.equals(String.valueOf(table.uuid()))
                      && table.schemasById().containsKey(plan.schemaId)
                      && (plan.snapshot == null || table.snapshot(plan.snapshot) != null));
    } catch (IllegalArgumentException | InvalidArgumentException e) {
      return Optional.empty();
    }
  }

  String text() {
    return Base64.getUrlEncoder()
        .withoutPadding()
        .encodeToString(Json.bytes(ModelJson.write(this)));
  }

  ScanPlan at(Position next) {
    return new ScanPlan(table, after, snapshot, schemaId, filter, caseSensitive, statsFields, next);
  }

  /** The snapshots to read, newest first. An incremental scan has what appends added. */
  List<Snapshot> snapshots(TableMetadata metadata) {
    if (snapshot == null || snapshot.equals(after)) {
      return List.of();
    }
    if (after == null) {
      return List.of(metadata.snapshot(snapshot));
    }
    List<Snapshot> appends = new ArrayList<>();
    for (Snapshot each : SnapshotUtil.ancestorsOf(snapshot, metadata::snapshot)) {
      if (DataOperations.APPEND.equals(each.operation())) {
        appends.add(each);
      }
      if (after.equals(each.parentId())) {
        return appends;
      }
    }
    throw new InvalidArgumentException(
        "The snapshot %s is no ancestor of %s, or some between them have expired."
            .formatted(after, snapshot));
  }

  private static String field(Schema schema, String name, boolean caseSensitive) {
    Types.NestedField field =
        caseSensitive ? schema.findField(name) : schema.caseInsensitiveFindField(name);
    if (field == null) {
      throw new InvalidArgumentException("The table has no column '%s'.".formatted(name));
    }
    return schema.findColumnName(field.fieldId());
  }
}
