package dev.tarn.engine.ddl;

import dev.tarn.api.table.TableDefinition;
import dev.tarn.api.type.Column;
import dev.tarn.api.type.Type;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.UUID;

/**
 * A file's columns, with the nearest type in place of each that a table's format lacks. Only a
 * time's precision can narrow, and a load refuses any value that would lose a digit by it.
 */
public final class FittedColumns {
  private static final int MICROSECONDS = 6;

  private final String format;
  private final boolean holdsNanoseconds;
  private final List<Column> columns;
  private final List<String> remarks = new ArrayList<>();

  /** Fits the columns of a definition to its format. */
  public FittedColumns(TableDefinition table) {
    format = table.format().toLowerCase(Locale.ROOT);
    holdsNanoseconds = table.properties().getOrDefault("format-version", "2").matches("[3-9]");
    columns = fit(table.columns());
    for (int i = 0; i < columns.size(); i++) {
      Column inFile = table.columns().get(i);
      Type fitted = columns.get(i).type();
      if (!fitted.equals(inFile.type())) {
        remarks.add(
            "The table cannot hold %s, so column %s is %s."
                .formatted(inFile.type(), inFile.quotedName(), fitted));
      }
    }
  }

  public List<Column> columns() {
    return columns;
  }

  /** One for each column that changed. */
  public List<String> remarks() {
    return List.copyOf(remarks);
  }

  private List<Column> fit(List<Column> fields) {
    return fields.stream().map(field -> field.withType(fit(field.type()))).toList();
  }

  private Type fit(Type type) {
    if (type instanceof Type.Struct struct) {
      return new Type.Struct(fit(struct.fields()));
    }
    if (type instanceof Type.ArrayOf array) {
      return new Type.ArrayOf(array.elementId(), fit(array.element()), array.containsNull());
    }
    if (type instanceof Type.MapOf map) {
      return new Type.MapOf(
          map.keyId(), fit(map.key()), map.valueId(), fit(map.value()), map.valueContainsNull());
    }
    return switch (format) {
      case "delta" -> inDelta(type);
      case "iceberg" -> inIceberg(type);
      case "paimon" -> inPaimon(type);
      default -> type;
    };
  }

  private static Type inDelta(Type type) {
    return switch (type.kind()) {
      case NULL, UUID, TIME -> Type.STRING;
      case TIMESTAMP, TIMESTAMP_NTZ -> inMicroseconds(type);
      default -> type;
    };
  }

  private Type inIceberg(Type type) {
    return switch (type.kind()) {
      case NULL -> Type.STRING;
      case BYTE, SHORT -> Type.INT;
      case TIME -> inMicroseconds(type);
      case TIMESTAMP, TIMESTAMP_NTZ -> holdsNanoseconds ? type : inMicroseconds(type);
      default -> type;
    };
  }

  private static Type inPaimon(Type type) {
    return switch (type.kind()) {
      case NULL, UUID -> Type.STRING;
      default -> type;
    };
  }

  private static Type inMicroseconds(Type type) {
    return new Type.Temporal(type.kind(), MICROSECONDS);
  }
}
