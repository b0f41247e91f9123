package dev.tarn.api.spi;

import dev.tarn.api.Tarn;
import java.nio.file.Path;

/** Implements {@link Tarn#open}. */
public interface FolderOpener {
  Tarn open(Path folder);
}
