package dev.tarn.formats.mirror;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.tarn.json.Json;
import dev.tarn.storage.Location;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.Collectors;
import org.apache.iceberg.PartitionField;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Schema;
import org.apache.iceberg.SchemaParser;
import org.apache.iceberg.SortOrder;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableMetadataParser;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.TypeUtil;
import org.apache.iceberg.types.Types;

/**
 * Gives a mirror's metadata other columns. That is done in its JSON, since Iceberg's builder uses
 * an id again for columns that the table had before, and cannot forget a schema or a partitioning.
 */
final class Evolution {
  private static final int FORMAT_VERSION = 2;

  private Evolution() {}

  /** A new Iceberg table. Its UUID tells clients that what they know of ids no longer holds. */
  static TableMetadata begin(Location folder, MirrorSchema columns) {
    Schema schema = columns.schema();
    PartitionSpec.Builder spec = PartitionSpec.builderFor(schema);
    columns.source().partitions().forEach(spec::identity);
    return TableMetadata.buildFromEmpty(FORMAT_VERSION)
        .assignUUID(UUID.randomUUID().toString())
        .setLocation(folder.toLiteral())
        .setCurrentSchema(schema, schema.highestFieldId())
        .setDefaultPartitionSpec(spec.build())
        .setDefaultSortOrder(SortOrder.unsorted())
        // Without this, an engine that is asked to purge the table deletes the source's files
        // itself.
        .setProperties(Map.of(TableProperties.GC_ENABLED, "false"))
        .discardChanges()
        .build();
  }

  /**
   * Whether the snapshots can stay beside these columns. Clients take an old snapshot's bounds and
   * partitions for values of the current types.
   */
  static boolean keepsSnapshots(TableMetadata metadata, MirrorSchema columns) {
    return keepsSpec(metadata, columns)
        && metadata.schemas().stream().allMatch(old -> promotes(old, columns.schema()));
  }

  /** The metadata with these columns, if it {@link #keepsSnapshots}. */
  static TableMetadata next(TableMetadata metadata, MirrorSchema columns) {
    if (metadata.schema().sameSchema(columns.schema())) {
      return metadata;
    }
    ObjectNode json = parse(TableMetadataParser.toJson(metadata));
    addSchema(json, metadata, columns.schema());
    return TableMetadataParser.fromJson(json.toString());
  }

  /** The metadata with these columns and no snapshot. Its ids and sequence numbers go on rising. */
  static TableMetadata restart(TableMetadata metadata, MirrorSchema columns) {
    ObjectNode json = parse(TableMetadataParser.toJson(withoutSnapshots(metadata)));
    if (!metadata.schema().sameSchema(columns.schema())) {
      json.putArray("schemas");
      addSchema(json, metadata, columns.schema());
    }
    if (!keepsSpec(metadata, columns)) {
      int specId = metadata.defaultSpecId() + 1;
      int lastId = metadata.lastAssignedPartitionId();
      ArrayNode fields =
          json.putArray("partition-specs").addObject().put("spec-id", specId).putArray("fields");
      for (int source : columns.partitions()) {
        fields
            .addObject()
            .put("name", columns.schema().findField(source).name())
            .put("transform", "identity")
            .put("source-id", source)
            .put("field-id", ++lastId);
      }
      json.put("default-spec-id", specId).put("last-partition-id", lastId);
    }
    return TableMetadataParser.fromJson(json.toString());
  }

  static TableMetadata withoutSnapshots(TableMetadata metadata) {
    return TableMetadata.buildFrom(metadata)
        .removeSnapshots(metadata.snapshots())
        .discardChanges()
        .build();
  }

  /** What a data file has to fit, by id: all but names, comments and order. */
  static Map<Integer, String> shape(Schema schema) {
    return TypeUtil.indexById(schema.asStruct()).values().stream()
        .collect(
            Collectors.toMap(
                Types.NestedField::fieldId,
                field ->
                    (field.type().isPrimitiveType() ? field.type() : field.type().typeId())
                        + (field.isRequired() ? " required" : "")));
  }

  /** Whether the bounds of some field now take more bytes. */
  static boolean widensBounds(Schema before, Schema now) {
    return TypeUtil.indexById(now.asStruct()).values().stream()
        .anyMatch(
            field -> {
              Type old = before.findType(field.fieldId());
              return old != null && old.typeId() != field.type().typeId();
            });
  }

  private static void addSchema(ObjectNode json, TableMetadata metadata, Schema schema) {
    int id = metadata.currentSchemaId() + 1;
    json.withArrayProperty("schemas").add(parse(SchemaParser.toJson(schema)).put("schema-id", id));
    json.put("current-schema-id", id)
        .put("last-column-id", Math.max(metadata.lastColumnId(), schema.highestFieldId()));
  }

  /** A partition field keeps its name when its column is renamed, until another column takes it. */
  private static boolean keepsSpec(TableMetadata metadata, MirrorSchema columns) {
    List<PartitionField> fields = metadata.spec().fields();
    Schema schema = columns.schema();
    return fields.stream().map(PartitionField::sourceId).toList().equals(columns.partitions())
        && fields.stream()
            .allMatch(
                field -> {
                  Types.NestedField namesake = schema.findField(field.name());
                  return (namesake == null || namesake.fieldId() == field.sourceId())
                      && schema
                          .findType(field.sourceId())
                          .equals(metadata.schema().findType(field.sourceId()));
                });
  }

  private static boolean promotes(Schema before, Schema now) {
    return TypeUtil.indexById(now.asStruct()).values().stream()
        .allMatch(
            field -> {
              Type old = before.findType(field.fieldId());
              Type type = field.type();
              return old == null
                  || (type.isPrimitiveType()
                      ? TypeUtil.isPromotionAllowed(old, type.asPrimitiveType())
                      : old.typeId() == type.typeId());
            });
  }

  static ObjectNode parse(String text) {
    return (ObjectNode) Json.parse(text.getBytes(UTF_8), "The mirror's metadata");
  }
}
