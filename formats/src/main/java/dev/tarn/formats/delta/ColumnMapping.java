package dev.tarn.formats.delta;

import dev.tarn.api.error.UnsupportedException;
import java.util.Arrays;
import java.util.Map;

/** How a table's columns are found in its data files. */
enum ColumnMapping {
  /** By the names that users see. */
  NONE,
  /** By physical names, which outlast a rename. */
  NAME,
  /** By Parquet's field ids. */
  ID;

  static final String MODE = "delta.columnMapping.mode";
  static final String PHYSICAL_NAME = "delta.columnMapping.physicalName";
  static final String FIELD_ID = "delta.columnMapping.id";
  static final String NESTED_IDS = "delta.columnMapping.nested.ids";

  static ColumnMapping of(Map<String, String> configuration) {
    String mode = configuration.getOrDefault(MODE, "none");
    return Arrays.stream(values())
        .filter(mapping -> mapping.name().equalsIgnoreCase(mode))
        .findFirst()
        .orElseThrow(
            () -> new UnsupportedException("its column mapping mode '" + mode + "' is unknown"));
  }
}
