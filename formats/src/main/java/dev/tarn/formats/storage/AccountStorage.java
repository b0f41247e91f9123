package dev.tarn.formats.storage;

import dev.tarn.api.fileset.FileInfo;
import dev.tarn.core.storage.CatalogStorage;
import dev.tarn.formats.s3.S3Accounts;
import dev.tarn.storage.Account;
import dev.tarn.storage.Delegate;
import dev.tarn.storage.Location;
import dev.tarn.storage.Turnstile;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * All that the catalog's own process reaches: its machine's files, and its external locations in
 * S3.
 */
public final class AccountStorage implements CatalogStorage, Places {
  private final LocalStorage local = new LocalStorage();
  private final Function<Location, Optional<Account>> accounts;
  private final Turnstile.Group turnstiles;
  private @Nullable S3Accounts s3;

  public AccountStorage(
      Function<Location, Optional<Account>> accounts, Turnstile.Group turnstiles) {
    this.turnstiles = turnstiles;
    this.accounts = accounts;
  }

  @Override
  public Optional<Path> find(Location location) {
    return location.isLocal()
        ? Optional.of(location.toPath())
        : accounts.apply(location).map(account -> s3().path(account, location));
  }

  @Override
  public boolean reaches(Location location) {
    return location.isLocal() || accounts.apply(location).isPresent();
  }

  @Override
  public Optional<Delegate> delegate(Location folder) {
    return accounts.apply(folder).map(account -> s3().delegate(account, folder));
  }

  @Override
  public Location canonical(Location location) {
    return local.canonical(location);
  }

  @Override
  public Optional<List<FileInfo>> list(Location location) {
    return LocalStorage.list(location, path(location));
  }

  @Override
  public Optional<String> read(Location file) {
    return LocalStorage.read(file, path(file));
  }

  @Override
  public void write(Location file, String text) {
    LocalStorage.write(file, path(file), text);
  }

  @Override
  public boolean exists(Location location) {
    return Files.exists(path(location));
  }

  @Override
  public void createFolder(Location folder) {
    if (folder.isLocal()) {
      local.createFolder(folder);
    }
  }

  @Override
  public void deleteTree(Location location) {
    Path folder = path(location);
    if (folder.getFileSystem() instanceof ObjectSystem objects) {
      objects.deleteTree(folder);
    } else {
      local.deleteTree(location);
    }
  }

  @Override
  public void delete(Location file) {
    LocalStorage.delete(file, path(file));
  }

  /** Made when first needed, and the AWS SDK is loaded only then. */
  private synchronized S3Accounts s3() {
    if (s3 == null) {
      s3 = new S3Accounts(Clock.systemUTC(), turnstiles);
    }
    return s3;
  }
}
