package dev.tarn.embedded;

import dev.tarn.api.Tarn;
import dev.tarn.api.spi.FolderOpener;
import dev.tarn.core.objects.Caller;
import java.nio.file.Path;

/** Serves {@link Tarn#open}. */
public final class EmbeddedOpener implements FolderOpener {
  @Override
  public Tarn open(Path path) {
    DataFolder folder = DataFolder.open(path, FolderOptions.NONE);
    return folder.lakehouse().as(Caller.anonymous("embedded"), folder::close);
  }
}
