package dev.tarn.api.spi;

import dev.tarn.api.Tarn;
import dev.tarn.api.fileset.FileContents;
import dev.tarn.api.fileset.FilesetInfo;
import org.jspecify.annotations.Nullable;

/** Implements {@link Tarn#contents}. */
public interface FileAccess {
  FileContents open(Tarn tarn, FilesetInfo fileset, @Nullable String location);
}
