package dev.tarn.embedded;

import dev.tarn.api.error.StorageException;
import dev.tarn.core.store.Vault;
import dev.tarn.storage.Location;
import dev.tarn.storage.StagedFile;
import dev.tarn.storage.WriteMode;
import dev.tarn.storage.local.LocalStorage;
import java.io.IOException;
import java.nio.charset.CharacterCodingException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.security.SecureRandom;
import java.util.Base64;
import java.util.List;
import java.util.stream.Stream;
import javax.crypto.SecretKey;
import javax.crypto.spec.SecretKeySpec;

/**
 * The keys of a data folder's secrets, newest first, each a line of Base64. The file may be a link
 * to a safer place.
 */
final class KeyFile implements Vault.Keyring {
  private static final String NAME = "secret.key";
  private static final int KEY_BYTES = 32;

  private final Path file;

  private KeyFile(Path file) {
    this.file = file;
  }

  /** Reads the keys, or makes one if the folder has none. The caller holds the folder. */
  static Vault open(Path folder) throws IOException {
    Path file = folder.resolve(NAME);
    if (Files.notExists(file, LinkOption.NOFOLLOW_LINKS)) {
      write(file, List.of());
    }
    return new Vault(new KeyFile(file));
  }

  static boolean isIn(Path folder) {
    return Files.exists(folder.resolve(NAME));
  }

  @Override
  public List<SecretKey> read() {
    try {
      return Stream.of(Files.readString(file).strip().split("\\s+")).map(KeyFile::parse).toList();
    } catch (NoSuchFileException e) {
      throw new StorageException(
          "The key %s is missing, or is a link to nothing. Restore it.".formatted(file), e);
    } catch (IllegalArgumentException | CharacterCodingException e) {
      throw new StorageException(
          "Each line of the key %s must be %s bytes in Base64. Restore it, or delete it and set all secrets again."
              .formatted(file, KEY_BYTES),
          e);
    } catch (IOException e) {
      throw new StorageException("Cannot read the key %s: %s.".formatted(file, e), e);
    }
  }

  @Override
  public void add() {
    List<SecretKey> earlier = read();
    try {
      write(file.toRealPath(), earlier);
    } catch (IOException e) {
      throw new StorageException(
          "Cannot add a key to %s: %s. Put a line of %s random bytes in Base64 at its top yourself, and then finish the rotation."
              .formatted(file, e, KEY_BYTES),
          e);
    }
  }

  private static SecretKey parse(String line) {
    byte[] key = Base64.getDecoder().decode(line);
    if (key.length != KEY_BYTES) {
      throw new IllegalArgumentException("A key has " + KEY_BYTES + " bytes, not " + key.length);
    }
    return new SecretKeySpec(key, "AES");
  }

  /** Replaces the file, in one step, with a new key and then the earlier ones. */
  private static void write(Path file, List<SecretKey> earlier) throws IOException {
    byte[] key = new byte[KEY_BYTES];
    new SecureRandom().nextBytes(key);
    try (StagedFile staged = StagedFile.beside(LocalStorage.INSTANCE, Location.of(file))) {
      Files.createFile(
          staged.path(),
          PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rw-------")));
      Files.write(
          staged.path(),
          Stream.concat(Stream.of(key), earlier.stream().map(SecretKey::getEncoded))
              .map(Base64.getEncoder()::encodeToString)
              .toList());
      staged.publish(WriteMode.REPLACE);
    }
  }
}
