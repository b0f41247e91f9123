package dev.tarn.api.spi;

import dev.tarn.api.Name;
import dev.tarn.api.rows.PendingTable;
import dev.tarn.api.table.TableDefinition;
import dev.tarn.api.table.TableInfo;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * What a {@link PendingTable} needs of a native catalog. A staged table has its format's files, but
 * holds no name and cannot be seen. Only whoever staged it can use it.
 */
public interface Staging {
  /** Does what creating a table does, short of making it exist. */
  Staged stage(Name name, TableDefinition definition);

  /** Fails as {@link #publish} would now. */
  void check(Name name, UUID id);

  /**
   * Makes a staged table exist.
   *
   * @param request its first commit, for a format whose commits go through the catalog
   */
  TableInfo publish(Name name, UUID id, @Nullable String request);

  /** Deletes a staged table. Nothing happens to one that has been published. */
  void discard(Name name, UUID id);

  /**
   * A staged table.
   *
   * @param document null if its format has none
   * @param leftOver whether an earlier try began the table, whose rows it may therefore hold
   */
  record Staged(TableInfo table, @Nullable Document document, boolean leftOver) {}
}
