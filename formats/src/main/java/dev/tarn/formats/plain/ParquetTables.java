package dev.tarn.formats.plain;

import dev.tarn.api.table.TableInfo;
import dev.tarn.formats.table.FileTable;
import dev.tarn.formats.table.FileTableFormat;
import dev.tarn.formats.table.FolderTable;
import dev.tarn.formats.table.TableAccess;
import dev.tarn.storage.Location;
import dev.tarn.storage.Storage;
import java.util.List;

/** Tables that are only Parquet files, laid out as Hive does it. */
public final class ParquetTables implements FileTableFormat {
  public ParquetTables() {}

  @Override
  public boolean isFor(String format) {
    return format.equals("parquet");
  }

  @Override
  public FileTable open(TableAccess access) {
    TableInfo table = access.table();
    Storage storage = access.storage();
    Location source = access.location();
    // A managed table's folder is made by its first writer.
    return new FolderTable(
        () ->
            new ParquetFolder(
                wanted ->
                    table.managed() && !storage.exists(source)
                        ? List.of()
                        : PlainFile.list(storage, source, wanted),
                table.columns()));
  }
}
