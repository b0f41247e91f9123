package dev.tarn.engine.load;

import dev.tarn.api.table.TableDefinition;
import dev.tarn.api.type.Column;
import dev.tarn.api.type.Type;
import dev.tarn.formats.rows.Tables;
import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;

/**
 * A file's columns, with the nearest type in place of each that a table's format lacks. Only a
 * time's precision can narrow, and a load refuses any value that would lose a digit by it.
 */
public final class FittedColumns {
  private final UnaryOperator<Type> nearest;
  private final List<Column> columns;
  private final List<String> remarks = new ArrayList<>();

  /** Fits the columns of a definition to its format. */
  public FittedColumns(TableDefinition table) {
    nearest = type -> Tables.nearestType(table, type);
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
    return nearest.apply(type);
  }
}
