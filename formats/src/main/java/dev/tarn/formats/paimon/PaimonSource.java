package dev.tarn.formats.paimon;

import dev.tarn.api.error.UnsupportedException;
import dev.tarn.api.table.TableInfo;
import dev.tarn.core.format.TableState;
import dev.tarn.formats.mirror.MirrorSource;
import dev.tarn.formats.mirror.SourceHistory;
import dev.tarn.storage.Storage;

/** Paimon tables as the source of a mirror. */
public record PaimonSource(Storage storage) implements MirrorSource {
  @Override
  public String format() {
    return PaimonFormat.NAME;
  }

  /** The marks follow the schema only. */
  @Override
  public String stamp(TableState state) {
    return state.marks()
        + (States.hasFiles(state)
            ? PaimonSourceVersion.positionOf(
                States.folder(storage, state).snapshots().latestSnapshot())
            : "");
  }

  @Override
  public SourceHistory open(TableInfo table, TableState state) {
    if (!States.hasFiles(state)) {
      throw new UnsupportedException(
          "it is a %s, which has no snapshots; read it through Paimon"
              .formatted(table.properties().get("type")));
    }
    return new PaimonSourceHistory(States.folder(storage, state));
  }
}
