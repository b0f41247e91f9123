package dev.tarn.formats.mirror;

import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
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
import org.apache.parquet.schema.Type.Repetition;

/**
 * Finds out whether Iceberg's readers get the same values from a data file as the source's own do.
 * If a file has any field id they go by ids alone, and silently read null for a field that has
 * none.
 */
final class FileCheck {
  private final boolean byId;
  private final boolean hasIds;
  private final boolean forIceberg;
  private boolean narrow;

  /**
   * What a check found.
   *
   * @param obstacle why the readers would get other values, as what follows "its file"
   * @param narrow whether a decimal has fewer digits than its column. Iceberg allows that, but
   *     Polars (as of 1.44) stops at it
   */
  record Verdict(Optional<String> obstacle, boolean narrow) {}

  private FileCheck(boolean byId, boolean hasIds, boolean forIceberg) {
    this.forIceberg = forIceberg;
    this.byId = byId;
    this.hasIds = hasIds;
  }

  static Verdict of(MirrorSchema schema, MessageType stored) {
    FileCheck check = new FileCheck(schema.source().byId(), ParquetSchemaUtil.hasIds(stored), true);
    Optional<String> obstacle =
        check.byId && !check.hasIds
            ? Optional.of("has no field ids")
            : schema
                .nanosecondColumn()
                .map(name -> "may have nanoseconds in '" + name + "'")
                .or(
                    () ->
                        check.fields(
                            schema.schema().columns(), schema.names(), StoredField.in(stored), ""));
    return new Verdict(obstacle, check.narrow);
  }

  /** The obstacle for Delta's readers, which pass over field ids and take milliseconds too. */
  static Optional<String> byName(MirrorSchema schema, MessageType stored) {
    return new FileCheck(false, false, false)
        .fields(schema.schema().columns(), schema.names(), StoredField.in(stored), "");
  }

  private Optional<String> fields(
      List<Types.NestedField> wanted, FieldIds names, List<StoredField> stored, String prefix) {
    return wanted.stream()
        .flatMap(field -> field(field, names, stored, prefix + field.name()).stream())
        .findFirst();
  }

  private Optional<String> field(
      Types.NestedField field, FieldIds names, List<StoredField> stored, String path) {
    String name = names.nameOf(field.fieldId());
    Optional<StoredField> forTarget = find(field, name, stored);
    Optional<StoredField> forSource =
        byId
            ? forTarget
            : first(stored, each -> each.name().equals(name))
                .or(() -> first(stored, each -> each.name().equalsIgnoreCase(name)));
    if (!forTarget.equals(forSource)) {
      return Optional.of(
          hasIds
              ? "has field ids, but not the one of '" + path + "'"
              : "spells the column '" + path + "' in another case");
    }
    if (forSource.isPresent()) {
      return value(field.type(), names.child(name).orElseThrow(), forSource.get(), path);
    }
    return field.isRequired()
        ? Optional.of("lacks the column '" + path + "', which is NOT NULL")
        : Optional.empty();
  }

  private Optional<StoredField> find(
      Types.NestedField field, String name, List<StoredField> stored) {
    return first(stored, each -> hasIds ? each.hasId(field.fieldId()) : each.name().equals(name));
  }

  private Optional<String> value(Type type, FieldIds names, StoredField stored, String path) {
    boolean fits =
        switch (stored.kind()) {
          case PRIMITIVE -> reads(type, stored.type().asPrimitiveType());
          case STRUCT -> type.isStructType();
          case LIST -> type.isListType();
          case MAP -> type.isMapType();
        };
    if (!fits) {
      return Optional.of(
          "stores the column '%s' as %s, which %s readers do not take for %s"
              .formatted(path, spell(stored), target(), type));
    }
    if (!type.isNestedType()) {
      narrow |=
          stored.type().getLogicalTypeAnnotation() instanceof DecimalLogicalTypeAnnotation decimal
              && decimal.getPrecision() < ((Types.DecimalType) type).precision();
      return Optional.empty();
    }
    // Iceberg's Java reader takes an empty list of this layout for one with an element.
    if (forIceberg
        && type.isListType()
        && stored.children().get(0).type().isRepetition(Repetition.REPEATED)) {
      return Optional.of("stores the list '" + path + "' in Parquet's old layout of two levels");
    }
    List<Types.NestedField> parts = type.asNestedType().fields();
    long found =
        parts.stream()
            .filter(part -> find(part, names.nameOf(part.fieldId()), stored.children()).isPresent())
            .count();
    // Without any of a struct's fields, readers cannot tell where the struct itself is null.
    return found < (type.isStructType() ? 1 : parts.size())
        ? Optional.of(
            "has nothing by which %s readers find the contents of '%s'".formatted(target(), path))
        : fields(parts, names, stored.children(), path + ".");
  }

  private boolean reads(Type type, PrimitiveType stored) {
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
                  && (time.getUnit() == TimeUnit.MICROS
                      || (!forIceberg && time.getUnit() == TimeUnit.MILLIS)));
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

  private String target() {
    return forIceberg ? "Iceberg's" : "Delta's";
  }
}
