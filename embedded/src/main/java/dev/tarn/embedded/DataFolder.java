package dev.tarn.embedded;

import static java.util.Objects.requireNonNullElse;

import dev.tarn.api.error.FolderInUseException;
import dev.tarn.api.error.InvalidArgumentException;
import dev.tarn.api.error.StorageException;
import dev.tarn.core.Coverage;
import dev.tarn.core.Lakehouse;
import dev.tarn.core.Turnstile;
import dev.tarn.core.format.TableFormat;
import dev.tarn.core.storage.Location;
import dev.tarn.core.store.CachingStore;
import dev.tarn.core.store.SealingStore;
import dev.tarn.core.store.Store;
import dev.tarn.core.store.Vault;
import dev.tarn.core.store.sql.SqlStore;
import dev.tarn.formats.delta.DeltaFormat;
import dev.tarn.formats.delta.DeltaSource;
import dev.tarn.formats.iceberg.IcebergFormat;
import dev.tarn.formats.iceberg.IcebergViews;
import dev.tarn.formats.mirror.IcebergMirror;
import dev.tarn.formats.mirror.MirrorSource;
import dev.tarn.formats.paimon.PaimonFormat;
import dev.tarn.formats.paimon.PaimonSource;
import dev.tarn.formats.plain.PlainFiles;
import dev.tarn.formats.storage.CatalogStorage;
import dev.tarn.formats.storage.Places;
import dev.tarn.providers.Connectors;
import java.io.IOException;
import java.io.InputStream;
import java.nio.channels.FileChannel;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Clock;
import java.util.ArrayList;
import java.util.List;

/** An open data folder: its lock, its store, and the lakehouse on them. */
public final class DataFolder implements AutoCloseable {
  private static final String STORE_FILE = "tarn.db";
  private static final String CLUSTER_MARK = "in-cluster";
  private static final String WAREHOUSE_FOLDER = "warehouse";
  private static final long CACHE_BYTES = 16 << 20;

  private final Path path;
  private final FolderLock lock;
  private final Store store;
  private final Lakehouse lakehouse;
  private final Janitor janitor;

  private DataFolder(Path path, FolderLock lock, Store store, FolderOptions options) {
    Location warehouse =
        requireNonNullElse(options.warehouse(), Location.of(path.resolve(WAREHOUSE_FOLDER)));
    this.path = path;
    this.lock = lock;
    this.store = store;
    Turnstile.Group turnstiles = new Turnstile.Group();
    CatalogStorage storage = new CatalogStorage(new Coverage(store)::account, turnstiles);
    this.lakehouse =
        Lakehouse.open(
            new Lakehouse.Parts(
                store,
                storage,
                formats(storage),
                List.of(new IcebergViews(storage)),
                Connectors.all(storage),
                turnstiles,
                warehouse,
                Clock.systemUTC()));
    this.janitor = new Janitor(lakehouse, options.retention());
  }

  /**
   * Opens a folder, creating it if need be.
   *
   * @throws FolderInUseException if something else holds it
   */
  public static DataFolder open(Path folder, FolderOptions options) {
    try {
      Path path = create(folder.toAbsolutePath()).toRealPath();
      FolderLock lock = FolderLock.take(path);
      Store store = null;
      try {
        Vault vault = KeyFile.open(path);
        store = new CachingStore(new SealingStore(openStore(path, options), vault), CACHE_BYTES);
        return new DataFolder(path, lock, store, options);
      } catch (IOException | RuntimeException e) {
        try (lock) {
          if (store != null) {
            store.close();
          }
        }
        throw e;
      }
    } catch (IOException e) {
      throw unusable(folder, e);
    }
  }

  /**
   * Fills a store that nothing has used yet from a backup, and returns the number of its objects.
   */
  public static long restore(Path folder, FolderOptions options, InputStream backup) {
    try {
      Path path = create(folder.toAbsolutePath()).toRealPath();
      FolderLock lock = FolderLock.take(path);
      try (lock;
          SqlStore store = openStore(path, options)) {
        return store.restore(backup);
      }
    } catch (IOException e) {
      throw unusable(folder, e);
    }
  }

  public Lakehouse lakehouse() {
    return lakehouse;
  }

  /** Sends whoever finds this folder in use to the server at {@code url}. */
  public void announce(String url) {
    try {
      lock.announce(url);
    } catch (IOException e) {
      throw unusable(path, e);
    }
  }

  /** Undoes {@link #announce}. */
  public void withdraw() {
    try {
      lock.withdraw();
    } catch (IOException e) {
      throw unusable(path, e);
    }
  }

  @Override
  public void close() {
    try (lock;
        store) {
      janitor.close();
      lakehouse.disconnect();
    } catch (IOException e) {
      throw unusable(path, e);
    }
  }

  /**
   * A node's folder is marked, so that a command does not start a second, empty catalog in it while
   * the node is down.
   */
  private static SqlStore openStore(Path path, FolderOptions options) throws IOException {
    Path mark = path.resolve(CLUSTER_MARK);
    if (options.store() == null) {
      if (Files.exists(mark)) {
        throw new InvalidArgumentException(
            "The folder %s belongs to a node whose store is in PostgreSQL. Start the server with --store, or name another node with --server. To use the folder alone, delete its file %s."
                .formatted(path, CLUSTER_MARK));
      }
      return SqlStore.sqlite(path.resolve(STORE_FILE));
    }
    SqlStore store = SqlStore.postgres(options.store());
    try {
      Files.write(mark, new byte[0]);
    } catch (IOException e) {
      store.close();
      throw e;
    }
    return store;
  }

  private static List<TableFormat> formats(Places places) {
    List<TableFormat> formats = new ArrayList<>(PlainFiles.all());
    formats.add(new DeltaFormat(places));
    List<MirrorSource> mirrored = List.of(new DeltaSource(places), new PaimonSource(places));
    formats.add(new IcebergFormat(places, new IcebergMirror(places, Clock.systemUTC(), mirrored)));
    formats.add(new PaimonFormat(places));
    return formats;
  }

  /** Creates missing folders, syncing each one's parent so that a power cut cannot lose them. */
  private static Path create(Path folder) throws IOException {
    Path parent = folder.getParent();
    if (parent != null && !Files.isDirectory(folder)) {
      create(parent);
      Files.createDirectories(folder);
      try (FileChannel channel = FileChannel.open(parent, StandardOpenOption.READ)) {
        channel.force(true);
      }
    }
    return folder;
  }

  private static StorageException unusable(Path folder, IOException cause) {
    String problem = cause.getMessage();
    if (cause instanceof AccessDeniedException denied) {
      problem = "permission is denied on " + denied.getFile();
    } else if (cause instanceof FileAlreadyExistsException file) {
      problem = file.getFile() + " is a file, not a folder";
    }
    return new StorageException(
        "Cannot use the data folder %s: %s.".formatted(folder, problem), cause);
  }
}
