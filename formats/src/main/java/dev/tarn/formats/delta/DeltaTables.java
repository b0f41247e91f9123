package dev.tarn.formats.delta;

import dev.tarn.api.table.TableInfo;
import dev.tarn.api.type.Type;
import dev.tarn.formats.delta.catalog.CatalogManaged;
import dev.tarn.formats.table.FileTable;
import dev.tarn.formats.table.FileTableFormat;
import dev.tarn.formats.table.TableAccess;
import java.util.Map;

/** Opens Delta tables. */
public final class DeltaTables implements FileTableFormat {
  public DeltaTables() {}

  @Override
  public boolean isFor(String format) {
    return format.equals(DeltaFormat.NAME);
  }

  @Override
  public FileTable open(TableAccess access) {
    TableInfo table = access.table();
    LogFolder folder = new LogFolder(access.storage(), access.location());
    return new DeltaTable(
        table,
        CatalogManaged.is(table)
            ? new CatalogLog(folder, table, access.commits())
            : new DeltaLog(folder),
        access.user());
  }

  @Override
  public Type nearest(Type type, Map<String, String> properties) {
    if (type.equals(Type.NULL) || type.equals(Type.UUID) || type.kind() == Type.Kind.TIME) {
      return Type.STRING;
    }
    if (type.kind() == Type.Kind.FIXED) {
      return Type.BINARY;
    }
    return type instanceof Type.Temporal ? new Type.Temporal(type.kind(), 6) : type;
  }
}
