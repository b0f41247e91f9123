package dev.tarn.formats.mirror;

import dev.tarn.storage.Location;
import java.util.List;

/**
 * What one version did to a table's files.
 *
 * @param added those that are new or have other deletions. They count even if they are also removed
 */
public record FileChanges(List<Location> removed, List<SourceFile> added) {
  public static final FileChanges NONE = new FileChanges(List.of(), List.of());
}
