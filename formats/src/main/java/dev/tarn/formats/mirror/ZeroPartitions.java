package dev.tarn.formats.mirror;

import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.SingleValueParser;
import org.apache.iceberg.types.Type;

/**
 * Notes which partition columns have the value zero or false, for clients that mistake it for null.
 * The note is a JSON object that gives, by field id, that value, or null if the column has nulls
 * too.
 */
final class ZeroPartitions {
  static final String PROPERTY = "tarn.mirror.zero-partitions";

  private ZeroPartitions() {}

  static Optional<String> note(PartitionSpec spec, Collection<DataFile> files) {
    List<String> members = new ArrayList<>();
    for (int i = 0; i < spec.fields().size(); i++) {
      Object zero = null;
      boolean nulls = false;
      for (DataFile file : files) {
        Object value = file.partition().get(i, Object.class);
        nulls |= value == null;
        if (Boolean.FALSE.equals(value)
            || (value instanceof Number number && number.doubleValue() == 0)) {
          zero = value;
        }
      }
      if (zero != null) {
        int id = spec.fields().get(i).sourceId();
        Type type = spec.schema().findType(id);
        members.add(
            "\"%s\":%s".formatted(id, nulls ? "null" : SingleValueParser.toJson(type, zero)));
      }
    }
    return members.isEmpty()
        ? Optional.empty()
        : Optional.of("{" + String.join(",", members) + "}");
  }
}
