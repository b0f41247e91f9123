package dev.tarn.formats.mirror;

import java.util.List;
import org.apache.iceberg.parquet.ParquetSchemaUtil;
import org.apache.parquet.schema.GroupType;
import org.apache.parquet.schema.LogicalTypeAnnotation;
import org.apache.parquet.schema.Type;

/**
 * A field of a Parquet file as Iceberg sees it: a list holds an element, and a map a key and a
 * value.
 */
record StoredField(String name, Type type, Kind kind, List<StoredField> children) {
  static final String ELEMENT = "element";
  static final String KEY = "key";
  static final String VALUE = "value";

  /** What a field holds. */
  enum Kind {
    PRIMITIVE,
    STRUCT,
    LIST,
    MAP
  }

  static List<StoredField> in(GroupType group) {
    return group.getFields().stream().map(field -> of(field.getName(), field)).toList();
  }

  boolean hasId(int id) {
    return type.getId() != null && type.getId().intValue() == id;
  }

  private static StoredField of(String name, Type type) {
    if (type.isPrimitive()) {
      return new StoredField(name, type, Kind.PRIMITIVE, List.of());
    }
    GroupType group = type.asGroupType();
    LogicalTypeAnnotation meaning = type.getLogicalTypeAnnotation();
    if (LogicalTypeAnnotation.listType().equals(meaning)) {
      return new StoredField(
          name,
          type,
          Kind.LIST,
          List.of(of(ELEMENT, ParquetSchemaUtil.determineListElementType(group))));
    }
    if (LogicalTypeAnnotation.mapType().equals(meaning)) {
      GroupType entry = group.getType(0).asGroupType();
      return new StoredField(
          name, type, Kind.MAP, List.of(of(KEY, entry.getType(0)), of(VALUE, entry.getType(1))));
    }
    return new StoredField(name, type, Kind.STRUCT, in(group));
  }
}
