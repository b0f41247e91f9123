package dev.tarn.engine.sql;

import com.fasterxml.jackson.databind.JsonNode;
import dev.tarn.api.type.Column;
import dev.tarn.api.type.Type;
import dev.tarn.engine.duckdb.Sql;
import java.util.ArrayList;
import java.util.List;

/** The types that DuckDB's values have in a result. One that Tarn lacks becomes its text. */
final class ResultTypes {
  private ResultTypes() {}

  /** For a type as it stands in a plan. */
  static Type of(JsonNode type) {
    JsonNode details = type.path("type_info");
    return switch (type.path("id").asText()) {
      case "BOOLEAN" -> Type.BOOLEAN;
      case "TINYINT" -> Type.BYTE;
      case "SMALLINT", "UTINYINT" -> Type.SHORT;
      case "INTEGER", "USMALLINT" -> Type.INT;
      case "BIGINT", "UINTEGER" -> Type.LONG;
      case "UBIGINT" -> Type.decimal(20, 0);
      case "HUGEINT", "UHUGEINT" -> Type.decimal(Type.Decimal.MAX_PRECISION, 0);
      case "FLOAT" -> Type.FLOAT;
      case "DOUBLE" -> Type.DOUBLE;
      case "DECIMAL" -> Type.decimal(details.path("width").asInt(), details.path("scale").asInt());
      case "DATE" -> Type.DATE;
      case "TIME" -> Type.TIME;
      case "TIMESTAMP", "TIMESTAMP_S", "TIMESTAMP_MS" -> Type.TIMESTAMP_NTZ;
      case "TIMESTAMP_NS" -> Type.timestampNtz(Sql.NANOSECONDS);
      case "TIMESTAMP WITH TIME ZONE" -> Type.TIMESTAMP;
      case "TIMESTAMPTZ_NS" -> Type.timestamp(Sql.NANOSECONDS);
      case "BLOB" -> Type.BINARY;
      case "UUID" -> Type.UUID;
      case "LIST", "ARRAY" -> Type.array(of(details.path("child_type")));
      case "MAP" -> map(fields(details.path("child_type").path("type_info")));
      case "STRUCT", "TUPLE" ->
          details.path("child_types").isEmpty() ? Type.STRING : new Type.Struct(fields(details));
      default -> Type.STRING;
    };
  }

  private static Type map(List<Column> entry) {
    return Type.map(entry.get(0).type(), entry.get(1).type());
  }

  private static List<Column> fields(JsonNode struct) {
    List<Column> fields = new ArrayList<>();
    for (JsonNode field : struct.path("child_types")) {
      String name = field.path("first").asText();
      fields.add(
          Column.of(name.isEmpty() ? "v" + (fields.size() + 1) : name, of(field.path("second"))));
    }
    return fields;
  }
}
