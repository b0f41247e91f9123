package dev.tarn.core.backups;

import dev.tarn.api.error.TarnException;
import dev.tarn.core.format.Formats;
import dev.tarn.core.format.TableState;
import dev.tarn.core.storage.CatalogStorage;
import dev.tarn.core.store.Entry;
import dev.tarn.core.store.Store;
import dev.tarn.core.store.body.Body;
import dev.tarn.core.store.body.TableBody;
import dev.tarn.core.store.body.ViewBody;
import dev.tarn.storage.Location;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Writes one backup: the store at one moment, and what its objects need of their files. */
public final class Backup {
  private static final Logger LOG = LoggerFactory.getLogger(Backup.class);

  private final Store store;
  private final Formats formats;
  private final CatalogStorage storage;
  private final List<FolderBackup> folders = new ArrayList<>();

  /** The buckets that have failed, and must not hold the backup up once for each table. */
  private final Set<Location> failing = new HashSet<>();

  public Backup(Store store, Formats formats, CatalogStorage storage) {
    this.store = store;
    this.formats = formats;
    this.storage = storage;
  }

  /** The name of one of an object's managed folders in a backup, and in a warehouse after it. */
  static String folderName(UUID object, int index) {
    return index == 0 ? object.toString() : object + "-" + index;
  }

  public void write(OutputStream out, boolean withFiles) {
    store.backup(
        out,
        entry -> {
          if (withFiles) {
            noteFolders(entry);
          }
          return prepare(entry);
        },
        files -> folders.forEach(folder -> folder.copyTo(files)));
  }

  private void noteFolders(Entry entry) {
    Body body = entry.body();
    if (!body.managed() || body instanceof ViewBody || entry.state() == Entry.State.PURGING) {
      return;
    }
    List<String> first =
        body instanceof TableBody ? formats.table(body.variant()).copiedFirst() : List.of();
    for (int i = 0; i < body.claims().size(); i++) {
      Location folder = Location.parse(body.claims().get(i));
      if (folder.isLocal()) {
        folders.add(new FolderBackup(folderName(entry.id(), i), folder.toPath(), first));
      }
    }
  }

  private Entry prepare(Entry entry) {
    if (!(entry.body() instanceof TableBody table)
        || failing.contains(table.location().root())
        || !storage.reaches(table.location())) {
      return entry;
    }
    try {
      TableState state = formats.table(table.variant()).forBackup(table.state());
      return entry.withBody(table.withState(state));
    } catch (TarnException e) {
      LOG.warn("The backup lacks the metadata of table '{}': {}", entry.name(), e.getMessage());
      if (!table.location().isLocal()) {
        failing.add(table.location().root());
      }
      return entry;
    }
  }
}
