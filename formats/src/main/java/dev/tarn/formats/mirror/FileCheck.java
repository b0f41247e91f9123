package dev.tarn.formats.mirror;

import dev.tarn.api.error.UnsupportedException;
import dev.tarn.storage.Location;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import org.apache.iceberg.Schema;
import org.apache.iceberg.parquet.ParquetSchemaUtil;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;
import org.apache.parquet.schema.LogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.DecimalLogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.IntLogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.TimeUnit;
import org.apache.parquet.schema.LogicalTypeAnnotation.TimestampLogicalTypeAnnotation;
import org.apache.parquet.schema.MessageType;
import org.apache.parquet.schema.PrimitiveType;
import org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName;

/**
 * Makes sure that Iceberg's readers get the same values from a data file as the source's own do. If
 * a file has any field id they go by ids alone, and silently read null for a field that has none.
 */
final class FileCheck {
  private final SourceSchema sourceSchema;
  private final Location file;
  private final boolean hasIds;

  private FileCheck(SourceSchema sourceSchema, Location file, boolean hasIds) {
    this.sourceSchema = sourceSchema;
    this.file = file;
    this.hasIds = hasIds;
  }

  /** Throws an {@link UnsupportedException} unless they do. */
  static void require(
      SourceSchema sourceSchema, Schema schema, FieldIds names, Location file, MessageType stored) {
    FileCheck check = new FileCheck(sourceSchema, file, ParquetSchemaUtil.hasIds(stored));
    if (sourceSchema.byId() && !check.hasIds) {
      throw check.refusal("has no field ids");
    }
    List<Types.NestedField> data =
        schema.columns().stream()
            .filter(
                column ->
                    sourceSchema.partitionsInFiles()
                        || !sourceSchema.partitions().contains(column.name()))
            .toList();
    check.fields(data, names, StoredField.in(stored), "");
  }

  private void fields(
      List<Types.NestedField> wanted, FieldIds names, List<StoredField> stored, String prefix) {
    for (Types.NestedField field : wanted) {
      String path = prefix + field.name();
      String name = names.nameOf(field.fieldId());
      Optional<StoredField> byId = first(stored, each -> each.hasId(field.fieldId()));
      Optional<StoredField> byName = first(stored, each -> each.name().equals(name));
      Optional<StoredField> forIceberg = hasIds ? byId : byName;
      Optional<StoredField> forSource =
          sourceSchema.byId()
              ? byId
              : byName.or(() -> first(stored, each -> each.name().equalsIgnoreCase(name)));
      if (!forIceberg.equals(forSource)) {
        throw refusal(
            hasIds
                ? "has field ids, but not the one of '" + path + "'"
                : "spells the column '" + path + "' in another case");
      }
      if (forSource.isPresent()) {
        value(field.type(), names.child(name).orElseThrow(), forSource.get(), path);
      } else if (field.isRequired()) {
        throw refusal("lacks the column '" + path + "', which is NOT NULL");
      }
    }
  }

  private void value(Type type, FieldIds names, StoredField stored, String path) {
    boolean fits =
        switch (stored.kind()) {
          case PRIMITIVE -> reads(type, stored.type().asPrimitiveType());
          case STRUCT -> type.isStructType();
          case LIST -> type.isListType();
          case MAP -> type.isMapType();
        };
    if (!fits) {
      throw refusal(
          "stores the column '%s' as %s, which Iceberg's readers do not take for %s"
              .formatted(path, spell(stored), type));
    }
    if (type.isNestedType()) {
      List<Types.NestedField> parts = type.asNestedType().fields();
      if (!type.isStructType()
          && hasIds
          && !parts.stream()
              .allMatch(
                  part ->
                      first(stored.children(), each -> each.hasId(part.fieldId())).isPresent())) {
        throw new UnsupportedException(
            "its file %s has field ids, but none for the contents of '%s', which Iceberg's readers would take for null; copy the table into one that has no column mapping, or that has delta.enableIcebergCompatV2"
                .formatted(file, path));
      }
      fields(parts, names, stored.children(), path + ".");
    }
  }

  private static boolean reads(Type type, PrimitiveType stored) {
    PrimitiveTypeName physical = stored.getPrimitiveTypeName();
    LogicalTypeAnnotation meaning = stored.getLogicalTypeAnnotation();
    boolean integer =
        meaning == null
            || (meaning instanceof IntLogicalTypeAnnotation number && number.isSigned());
    return switch (type.typeId()) {
      case BOOLEAN -> physical == PrimitiveTypeName.BOOLEAN;
      case INTEGER -> integer && physical == PrimitiveTypeName.INT32;
      case LONG ->
          integer && (physical == PrimitiveTypeName.INT32 || physical == PrimitiveTypeName.INT64);
      case FLOAT -> physical == PrimitiveTypeName.FLOAT;
      case DOUBLE -> physical == PrimitiveTypeName.FLOAT || physical == PrimitiveTypeName.DOUBLE;
      case DECIMAL ->
          meaning instanceof DecimalLogicalTypeAnnotation decimal
              && decimal.getScale() == ((Types.DecimalType) type).scale()
              && decimal.getPrecision() <= ((Types.DecimalType) type).precision();
      case DATE -> LogicalTypeAnnotation.dateType().equals(meaning);
      // Iceberg reads milliseconds, but compares a filter's microseconds with their raw statistics.
      case TIMESTAMP ->
          physical == PrimitiveTypeName.INT96
              || (meaning instanceof TimestampLogicalTypeAnnotation time
                  && time.getUnit() == TimeUnit.MICROS);
      case STRING ->
          physical == PrimitiveTypeName.BINARY
              && (meaning == null || meaning.equals(LogicalTypeAnnotation.stringType()));
      case BINARY -> physical == PrimitiveTypeName.BINARY && meaning == null;
      default -> false;
    };
  }

  private static String spell(StoredField stored) {
    LogicalTypeAnnotation meaning = stored.type().getLogicalTypeAnnotation();
    if (meaning != null) {
      return meaning.toString();
    }
    return stored.type().isPrimitive()
        ? stored.type().asPrimitiveType().getPrimitiveTypeName().name()
        : "a group";
  }

  private static Optional<StoredField> first(
      List<StoredField> fields, Predicate<StoredField> test) {
    return fields.stream().filter(test).findFirst();
  }

  private UnsupportedException refusal(String problem) {
    return new UnsupportedException(
        "its file %s %s; %s".formatted(file, problem, sourceSchema.rewrite()));
  }
}
