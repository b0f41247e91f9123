package dev.tarn.formats.delta.kernel;

import io.delta.kernel.Snapshot;
import io.delta.kernel.data.Row;
import io.delta.kernel.engine.Engine;
import io.delta.kernel.internal.actions.AddFile;
import io.delta.kernel.internal.actions.RemoveFile;
import io.delta.kernel.internal.actions.SingleAction;
import io.delta.kernel.internal.data.DelegateRow;
import io.delta.kernel.utils.CloseableIterator;
import java.io.IOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * The actions that turn the files of one snapshot into those of another. A file is added as the log
 * had it, with its statistics, its deletion vector and its row ids.
 *
 * @param added the files of the {@code additions}
 */
public record FileDifference(List<LiveFile> added, List<Row> additions, List<Row> removals) {
  public static FileDifference between(Snapshot from, Snapshot to, Engine engine)
      throws IOException {
    Map<List<String>, AddFile> unwanted = new LinkedHashMap<>();
    try (CloseableIterator<AddFile> files = LiveFile.scan(from, engine, false)) {
      files.forEachRemaining(file -> unwanted.put(identity(file), file));
    }
    List<AddFile> missing = new ArrayList<>();
    try (CloseableIterator<AddFile> files = LiveFile.scan(to, engine, true)) {
      files.filter(file -> unwanted.remove(identity(file)) == null).forEachRemaining(missing::add);
    }
    return new FileDifference(
        missing.stream().map(file -> LiveFile.of(file, false)).toList(),
        missing.stream().map(FileDifference::addition).toList(),
        unwanted.values().stream().map(FileDifference::removal).toList());
  }

  private static List<String> identity(AddFile file) {
    return List.of(
        file.getPath(), file.getDeletionVector().map(vector -> vector.getUniqueId()).orElse(""));
  }

  private static Row addition(AddFile file) {
    return SingleAction.createAddFileSingleAction(
        new DelegateRow(
            file.toRow(),
            Map.of(
                AddFile.FULL_SCHEMA.indexOf("path"),
                LoggedPaths.unmask(file.getPath()),
                AddFile.FULL_SCHEMA.indexOf("dataChange"),
                true)));
  }

  private static Row removal(AddFile file) {
    return SingleAction.createRemoveFileSingleAction(
        new DelegateRow(
            file.toRemoveFileRow(true, Optional.of(System.currentTimeMillis())),
            Map.of(RemoveFile.FULL_SCHEMA.indexOf("path"), LoggedPaths.unmask(file.getPath()))));
  }
}
