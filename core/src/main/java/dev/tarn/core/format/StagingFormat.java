package dev.tarn.core.format;

import java.util.Optional;
import java.util.UUID;

/**
 * A format whose clients write a new table's first files into a folder that the catalog gave them,
 * and only then create the table. So staging is put on record, and a folder that no table comes to
 * own is purged.
 */
public interface StagingFormat extends DocumentFormat {
  /** The id that a new table says it was staged under. Empty if it is external. */
  Optional<UUID> stagedId(TableState state);
}
