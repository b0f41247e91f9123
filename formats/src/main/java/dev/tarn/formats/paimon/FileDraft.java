package dev.tarn.formats.paimon;

import com.fasterxml.jackson.databind.JsonNode;
import dev.tarn.api.error.OutcomeUnknownException;
import dev.tarn.api.error.StorageException;
import dev.tarn.api.error.TarnException;
import dev.tarn.core.format.Draft;
import dev.tarn.core.format.TableState;
import dev.tarn.json.Json;
import java.util.Optional;
import java.util.concurrent.Callable;

/** A change whose commit point is in the table's folder. */
final class FileDraft implements Draft {
  private final TableFolder folder;
  private final TableState planned;
  private final Callable<JsonNode> work;
  private JsonNode receipt = Json.object();

  private FileDraft(TableFolder folder, TableState planned, Callable<JsonNode> work) {
    this.folder = folder;
    this.planned = planned;
    this.work = work;
  }

  /** A change whose client is told what {@code work} gives. */
  static Draft answering(TableFolder folder, TableState planned, Callable<JsonNode> work) {
    return new FileDraft(folder, planned, work);
  }

  static Draft of(TableFolder folder, TableState planned, PaimonFailures.Work work) {
    return new FileDraft(
        folder,
        planned,
        () -> {
          work.run();
          return Json.object();
        });
  }

  @Override
  public TableState state() {
    return planned;
  }

  @Override
  public boolean commitsItself() {
    return true;
  }

  @Override
  public TableState write() {
    try {
      receipt = PaimonFailures.explained(work);
    } catch (StorageException e) {
      // The file may have its name, with only the sync of that missing.
      throw new OutcomeUnknownException(
          "The change may or may not have been made. " + e.getMessage(), e);
    }
    try {
      return PaimonFailures.explained(
          () -> States.refresh(planned, folder.on(null)).orElse(planned));
    } catch (TarnException e) {
      // The change is made, and the next load follows the files.
      return planned;
    }
  }

  @Override
  public Optional<String> receipt() {
    return Optional.of(receipt.toString());
  }
}
