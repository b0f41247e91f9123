package dev.tarn.core.format;

import dev.tarn.api.spi.Document;
import dev.tarn.core.cache.ReadSet;
import dev.tarn.storage.Location;
import java.util.Optional;
import java.util.function.BooleanSupplier;

/**
 * Reads one table's files in the ways whose results stay the same while its format's watch passes.
 */
public final class WatchedTable {
  private final TableFormat format;
  private final TableState state;
  private final Location location;
  private final ReadSet reads;

  WatchedTable(TableFormat format, TableState state, Location location, ReadSet reads) {
    this.format = format;
    this.state = state;
    this.location = location;
    this.reads = reads;
    reads.add(location, () -> format.watch(state, location));
  }

  /** See {@link TableFormat#refresh}. */
  public Optional<TableState> refresh() {
    return format.refresh(state, location);
  }

  /** See {@link TableFormat#repair}. */
  public Optional<Runnable> repair() {
    return format.repair(state, location);
  }

  public boolean documentNeedsFiles() {
    return DocumentFormat.of(format).documentNeedsFiles();
  }

  /**
   * The table's document.
   *
   * @param held whether this store holds the table's files. If not, an engine that has keys of its
   *     own would take the other store's new files for orphans, and is told to delete none.
   */
  public Document document(BooleanSupplier held) {
    DocumentFormat documents = DocumentFormat.of(format);
    Document document = documents.document(state);
    return format.files(state).isEmpty() || held.getAsBoolean()
        ? document
        : documents.protecting(document);
  }

  /** See {@link DocumentFormat#answer}. */
  public String answer(String question) {
    DocumentFormat documents = DocumentFormat.of(format);
    if (!documents.watchCovers(question)) {
      reads.forfeit();
    }
    return documents.answer(state, question);
  }
}
