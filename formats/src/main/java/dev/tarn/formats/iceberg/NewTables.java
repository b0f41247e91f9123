package dev.tarn.formats.iceberg;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.tarn.api.error.InvalidArgumentException;
import dev.tarn.api.table.Layout;
import dev.tarn.api.table.TableDefinition;
import dev.tarn.core.format.Placement;
import dev.tarn.json.Comments;
import dev.tarn.json.Fields;
import dev.tarn.json.Json;
import dev.tarn.storage.Location;
import java.util.Map;
import org.apache.iceberg.MetadataUpdate;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.PartitionSpecParser;
import org.apache.iceberg.Schema;
import org.apache.iceberg.SchemaParser;
import org.apache.iceberg.SortOrder;
import org.apache.iceberg.SortOrderParser;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.UpdateRequirement;
import org.apache.iceberg.rest.requests.UpdateTableRequest;
import org.apache.iceberg.rest.requests.UpdateTableRequestParser;
import org.apache.iceberg.util.LocationUtil;
import org.apache.iceberg.util.PropertyUtil;

/** The first metadata of a table. */
final class NewTables {
  private NewTables() {}

  static TableMetadata of(TableDefinition declared, Location location) {
    Map<String, String> properties = Comments.with(declared.comment(), declared.properties());
    ReservedProperties.refuse(properties, Map.of());
    Schema schema =
        TypeWriter.forTable(
                PropertyUtil.propertyAsInt(properties, TableProperties.FORMAT_VERSION, 2))
            .schema(declared.columns());
    Layout layout = declared.layout();
    if (!layout.indexes().isEmpty()) {
      throw new InvalidArgumentException("Iceberg tables have no indexes or enforced keys.");
    }
    Layouts.distributionMode(layout)
        .ifPresent(mode -> properties.put(TableProperties.WRITE_DISTRIBUTION_MODE, mode));
    return TableMetadata.newTableMetadata(
        schema,
        Layouts.spec(schema, layout),
        Layouts.sortOrder(schema, layout),
        location.toLiteral(),
        properties);
  }

  /** From a request to create a table, or from the commit that ends a staged create. */
  static TableMetadata of(String request, Placement placement) {
    Fields body = Fields.of(Json.parse(request.getBytes(UTF_8), "The request's body"), "");
    return body.has("updates")
        ? committed(UpdateTableRequestParser.fromJson(body.node()), placement)
        : created(body, placement);
  }

  /** Whether a request is the commit of a staged create, whose client has written files already. */
  static boolean endsStaging(String request) {
    return Json.parse(request.getBytes(UTF_8), "The request's body").has("updates");
  }

  private static TableMetadata created(Fields body, Placement placement) {
    ReservedProperties.refuse(body.properties("properties"), Map.of());
    Schema schema = SchemaParser.fromJson(body.object("schema").node());
    TableMetadata metadata =
        TableMetadata.newTableMetadata(
            schema,
            body.has("partition-spec")
                ? PartitionSpecParser.fromJson(numbered(body, "partition-spec", "spec-id", 0))
                    .bind(schema)
                : PartitionSpec.unpartitioned(),
            body.has("write-order") ? sortOrder(schema, body) : SortOrder.unsorted(),
            body.has("location")
                ? LocationUtil.stripTrailingSlash(body.text("location"))
                : placement.folder().toLiteral(),
            body.properties("properties"));
    return TableMetadata.buildFrom(metadata).assignUUID(placement.id().toString()).build();
  }

  private static SortOrder sortOrder(Schema schema, Fields body) {
    return body.object("write-order").objects("fields").isEmpty()
        ? SortOrder.unsorted()
        : SortOrderParser.fromJson(numbered(body, "write-order", "order-id", 1)).bind(schema);
  }

  /**
   * The protocol lets a client leave out these ids, which are assigned afresh, but the parsers
   * don't.
   */
  private static JsonNode numbered(Fields body, String field, String id, int value) {
    return ((ObjectNode) body.object(field).node()).put(id, value);
  }

  private static TableMetadata committed(UpdateTableRequest request, Placement placement) {
    if (!request.requirements().stream()
        .allMatch(UpdateRequirement.AssertTableDoesNotExist.class::isInstance)) {
      throw new InvalidArgumentException(
          "A commit that creates a table can have no requirement but assert-create.");
    }
    TableMetadata.Builder builder =
        request.updates().stream()
            .filter(MetadataUpdate.UpgradeFormatVersion.class::isInstance)
            .map(
                update ->
                    TableMetadata.buildFromEmpty(
                        ((MetadataUpdate.UpgradeFormatVersion) update).formatVersion()))
            .findFirst()
            .orElseGet(TableMetadata::buildFromEmpty)
            .assignUUID(placement.id().toString())
            .setLocation(placement.folder().toLiteral());
    request.updates().forEach(update -> update.applyTo(builder));
    TableMetadata metadata = builder.build();
    ReservedProperties.refuseIn(metadata, Map.of());
    return metadata;
  }
}
