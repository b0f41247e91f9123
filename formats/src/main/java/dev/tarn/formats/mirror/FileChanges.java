package dev.tarn.formats.mirror;

import dev.tarn.formats.table.TableFile;
import dev.tarn.storage.Location;
import java.util.Collection;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;

/** The net effect of some commits, which are replayed into it in order. */
public final class FileChanges {
  private final Map<Location, TableFile> present = new LinkedHashMap<>();
  private final Set<Location> gone = new HashSet<>();

  /** Adds a file, or gives one that the table has other deletions. */
  public void put(TableFile file) {
    gone.remove(file.location());
    present.put(file.location(), file);
  }

  public void remove(Location file) {
    present.remove(file);
    gone.add(file);
  }

  Collection<TableFile> present() {
    return present.values();
  }

  Set<Location> gone() {
    return gone;
  }
}
