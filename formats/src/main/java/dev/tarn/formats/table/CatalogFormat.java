package dev.tarn.formats.table;

import dev.tarn.api.Tarn;
import dev.tarn.api.error.UnsupportedException;
import dev.tarn.api.table.Partitions;
import dev.tarn.api.table.TableInfo;
import java.util.function.Function;

/**
 * A kind of catalog whose own records say where a table's files are, and how to read them. {@link
 * java.util.ServiceLoader} finds them all.
 */
public interface CatalogFormat {
  /** Whether a table is in such a catalog. */
  boolean holds(Tarn tarn, TableInfo table);

  /** Opens a table. {@code byFormat} opens one as if it were in any other catalog. */
  FileTable open(TableAccess access, Partitions catalog, Function<TableAccess, FileTable> byFormat);

  /** Throws an {@link UnsupportedException} if a commit would pass the catalog by. */
  void requireWritable(TableInfo table);
}
