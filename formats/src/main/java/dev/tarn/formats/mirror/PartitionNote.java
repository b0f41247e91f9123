package dev.tarn.formats.mirror;

import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.util.RawValue;
import dev.tarn.json.Json;
import java.util.List;
import java.util.Optional;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.SingleValueParser;
import org.apache.iceberg.types.Type;
import org.jspecify.annotations.Nullable;

/**
 * Notes in a snapshot's summary the partition values that PyIceberg before 0.13 misreads, so that
 * the server can allow for them without opening a manifest. It is a JSON object with these members
 * for each column's id:
 *
 * <ul>
 *   <li>{@code zero}: the value zero or false, if a file that lacks the column has it
 *   <li>{@code null}: such a file has null
 *   <li>{@code absent}: the column is a DOUBLE, and some file lacks it
 *   <li>{@code precise}: some value has more digits than a FLOAT
 * </ul>
 */
final class PartitionNote {
  static final String KEY = "tarn.mirror.partition-values";

  private PartitionNote() {}

  static Optional<String> of(PartitionSpec spec, List<DataFile> files) {
    ObjectNode note = Json.object();
    for (int i = 0; i < spec.fields().size(); i++) {
      int id = spec.fields().get(i).sourceId();
      Type type = spec.schema().findType(id);
      ObjectNode facts = Json.object();
      for (DataFile file : files) {
        boolean absent = file.columnSizes() == null || !file.columnSizes().containsKey(id);
        note(facts, type, file.partition().get(i, Object.class), absent);
      }
      if (!facts.isEmpty()) {
        note.set(Integer.toString(id), facts);
      }
    }
    return note.isEmpty() ? Optional.empty() : Optional.of(note.toString());
  }

  private static void note(ObjectNode facts, Type type, @Nullable Object value, boolean absent) {
    if (value instanceof Double number && number.compareTo((double) number.floatValue()) != 0) {
      facts.put("precise", true);
    }
    if (!absent) {
      return;
    }
    if (type.typeId() == Type.TypeID.DOUBLE) {
      facts.put("absent", true);
    }
    if (value == null) {
      facts.put("null", true);
    } else if (value.equals(false)
        || (value instanceof Number number && number.doubleValue() == 0)) {
      facts.putRawValue("zero", new RawValue(SingleValueParser.toJson(type, value)));
    }
  }
}
