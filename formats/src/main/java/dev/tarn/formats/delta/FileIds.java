package dev.tarn.formats.delta;

import dev.tarn.api.type.Column;
import dev.tarn.formats.table.PartIds;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/**
 * The field ids in data files, which Iceberg's readers go by. Delta has them only with column
 * mapping, which shuts some of its own readers out. So a table that Tarn makes without it notes an
 * id in each field's metadata, where other programs keep it and pay it no heed.
 */
final class FileIds {
  static final String NOTE = "tarn.field.id";

  private FileIds() {}

  /**
   * The columns as a new file has them. If another program has added one, which has no id, the file
   * gets no ids at all: readers would take a field without one for null.
   */
  static List<Column> forWriting(String schema, ColumnMapping mapping) {
    SchemaField root = noted(schema, mapping);
    boolean complete =
        root.structFields().allMatch(field -> field.metadata.has(ColumnMapping.FIELD_ID));
    return complete
        ? PartIds.number(SchemaReader.physical(root.spelling().toString(), mapping))
        : SchemaReader.physical(schema, mapping);
  }

  /** The columns as users know them, with the ids of those that have one. */
  static List<Column> logical(String schema, ColumnMapping mapping) {
    return SchemaReader.logical(noted(schema, mapping).spelling().toString());
  }

  /** Forgets the notes that repeat another. Spark copies a column's metadata with its values. */
  static void dropRepeated(SchemaField root) {
    Set<Integer> seen = new HashSet<>();
    root.structFields()
        .forEach(
            field -> {
              int id = field.metadata.path(NOTE).asInt();
              if (id <= 0 || id >= PartIds.FIRST || !seen.add(id)) {
                field.metadata.remove(NOTE);
              }
            });
  }

  /** The schema with each note in the place where column mapping has its id. */
  private static SchemaField noted(String schema, ColumnMapping mapping) {
    SchemaField root = SchemaField.root(schema);
    if (mapping == ColumnMapping.NONE) {
      dropRepeated(root);
      root.structFields()
          .filter(field -> field.metadata.has(NOTE))
          .forEach(field -> field.metadata.set(ColumnMapping.FIELD_ID, field.metadata.get(NOTE)));
    }
    return root;
  }
}
