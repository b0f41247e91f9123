package dev.tarn.formats.paimon;

import dev.tarn.api.error.InvalidArgumentException;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import org.apache.paimon.CoreOptions;
import org.apache.paimon.schema.Schema;
import org.apache.paimon.types.DataField;
import org.apache.paimon.types.DataTypeFamily;

/**
 * By default Paimon names the folder of a partition of bytes after the address of their array, so
 * that no reader finds it again.
 */
final class BinaryPartitions {
  private static final String LEGACY_NAMES = CoreOptions.PARTITION_GENERATE_LEGACY_NAME.key();

  private BinaryPartitions() {}

  /** The schema of a new table, whose folders are named after the bytes themselves. */
  static Schema named(Schema schema) {
    if (column(schema).isEmpty()) {
      return schema;
    }
    Map<String, String> options = new HashMap<>(schema.options());
    options.putIfAbsent(LEGACY_NAMES, "false");
    Schema named =
        new Schema(
            schema.fields(),
            schema.partitionKeys(),
            schema.primaryKeys(),
            options,
            schema.comment());
    requireReadable(named);
    return named;
  }

  static void requireReadable(Schema schema) {
    Optional<String> column = column(schema);
    if (column.isPresent() && CoreOptions.fromMap(schema.options()).legacyPartitionName()) {
      throw new InvalidArgumentException(
          "Paimon could not read rows back that are partitioned by the bytes of '%s'. Set the table's property %s to false."
              .formatted(column.get(), LEGACY_NAMES));
    }
  }

  private static Optional<String> column(Schema schema) {
    return schema.fields().stream()
        .filter(field -> field.type().is(DataTypeFamily.BINARY_STRING))
        .map(DataField::name)
        .filter(schema.partitionKeys()::contains)
        .findFirst();
  }
}
