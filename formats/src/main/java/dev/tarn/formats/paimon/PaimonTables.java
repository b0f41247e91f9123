package dev.tarn.formats.paimon;

import dev.tarn.api.error.UnsupportedException;
import dev.tarn.api.table.TableInfo;
import dev.tarn.api.type.Type;
import dev.tarn.formats.table.FileTable;
import dev.tarn.formats.table.FileTableFormat;
import dev.tarn.formats.table.TableAccess;
import java.util.Map;

/** Opens Paimon tables. */
public final class PaimonTables implements FileTableFormat {
  public PaimonTables() {}

  @Override
  public boolean isFor(String format) {
    return format.equals(PaimonFormat.NAME);
  }

  @Override
  public FileTable open(TableAccess access) {
    TableInfo table = access.table();
    if (!States.hasFiles(table.properties())) {
      throw new UnsupportedException(
          "Table %s is a Paimon %s, and Tarn reads and writes the rows of Paimon's data tables only."
              .formatted(table.name().display(), table.properties().get("type")));
    }
    return new PaimonTable(access, TableFolder.forRows(access.storage(), access.location()));
  }

  @Override
  public Type nearest(Type type, Map<String, String> properties) {
    return type.equals(Type.NULL) || type.equals(Type.UUID) ? Type.STRING : type;
  }
}
