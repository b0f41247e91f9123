package dev.tarn.formats.iceberg.rows;

import dev.tarn.api.type.Type;
import dev.tarn.formats.iceberg.IcebergFormat;
import dev.tarn.formats.table.FileTable;
import dev.tarn.formats.table.FileTableFormat;
import dev.tarn.formats.table.TableAccess;
import java.util.Map;

/** Opens Iceberg tables. */
public final class IcebergTables implements FileTableFormat {
  public IcebergTables() {}

  @Override
  public boolean isFor(String format) {
    return format.equals(IcebergFormat.NAME);
  }

  @Override
  public FileTable open(TableAccess access) {
    return new IcebergTable(access.commits(), access.table(), access.storage());
  }

  @Override
  public Type nearest(Type type, Map<String, String> properties) {
    if (type.equals(Type.NULL)
        || type.kind() == Type.Kind.CHAR
        || type.kind() == Type.Kind.VARCHAR) {
      return Type.STRING;
    }
    if (type.equals(Type.BYTE) || type.equals(Type.SHORT)) {
      return Type.INT;
    }
    boolean holdsNanoseconds =
        type.kind() != Type.Kind.TIME
            && properties.getOrDefault("format-version", "2").matches("[3-9]");
    return type instanceof Type.Temporal && !holdsNanoseconds
        ? new Type.Temporal(type.kind(), 6)
        : type;
  }
}
