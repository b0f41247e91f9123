package dev.tarn.core.format;

import dev.tarn.api.spi.Document;
import dev.tarn.api.spi.Vacuums;
import dev.tarn.api.table.TableInfo;
import dev.tarn.storage.Location;
import java.util.Set;
import java.util.function.Supplier;

/**
 * Shows tables of other formats to one format's clients, read-only and over the same data files.
 * All that it writes can be derived again, so the store knows nothing of it.
 */
public interface Mirror {
  /** The formats whose tables it shows. */
  Set<String> sources();

  /**
   * The document of a table, no older than {@code state}.
   *
   * @param latest reads the state again, as any server of a cluster has last left it
   * @param folder the mirror's own, for this table alone
   * @throws UnsupportedException if clients would not read exactly the table's rows
   */
  Document document(
      TableInfo table, TableState state, Supplier<TableState> latest, Location folder);

  /** As {@link Vacuums#releaseMirror}. */
  long release(TableInfo table, Location folder, Vacuums.Release release);
}
