package dev.tarn.api.fileset;

import dev.tarn.api.Change;
import dev.tarn.api.Members;
import dev.tarn.api.Name;
import java.util.List;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** Operations on filesets. A rename leaves the files where they are. */
public interface Filesets extends Members<FilesetDefinition, FilesetInfo, Change> {
  FilesetInfo loadById(UUID id);

  /**
   * What a folder of a fileset holds, in the order of the names. A path that leads to a file gives
   * that file.
   *
   * @param location the name of one of the fileset's locations; null for the default
   * @param path inside the location; empty for the location itself
   */
  List<FileInfo> files(Name name, @Nullable String location, String path);
}
