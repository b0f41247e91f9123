package dev.tarn.client;

import dev.tarn.api.Change;
import dev.tarn.api.Name;
import dev.tarn.api.fileset.FileInfo;
import dev.tarn.api.fileset.FilesetDefinition;
import dev.tarn.api.fileset.FilesetInfo;
import dev.tarn.api.fileset.Filesets;
import java.util.List;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** Filesets on a server. */
final class RemoteFilesets extends RemoteMembers<FilesetDefinition, FilesetInfo, Change>
    implements Filesets {
  RemoteFilesets(Transport transport) {
    super(transport, "filesets", FilesetInfo.class);
  }

  @Override
  public FilesetInfo loadById(UUID id) {
    return resource.get("fileset-ids/" + id);
  }

  @Override
  public List<FileInfo> files(Name name, @Nullable String location, String path) {
    return resource.items(
        name,
        "files?path="
            + Transport.encode(path)
            + (location == null ? "" : "&location=" + Transport.encode(location)),
        FileInfo.class);
  }
}
