package dev.tarn.embedded;

import dev.tarn.api.error.StorageException;
import dev.tarn.core.store.Vault;
import dev.tarn.formats.storage.StagedFile;
import java.io.IOException;
import java.nio.charset.CharacterCodingException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.security.SecureRandom;
import java.util.Base64;

/**
 * The key of a data folder's secrets, as one line of Base64. The file may be a link to a safer
 * place.
 */
final class KeyFile {
  private static final String NAME = "secret.key";

  private KeyFile() {}

  /** Reads the key, or makes one if the folder has none. The caller holds the folder. */
  static Vault open(Path folder) throws IOException {
    Path file = folder.resolve(NAME);
    if (Files.notExists(file, LinkOption.NOFOLLOW_LINKS)) {
      create(file);
    }
    try {
      return new Vault(Base64.getDecoder().decode(Files.readString(file).strip()));
    } catch (NoSuchFileException e) {
      throw new StorageException(
          "The key %s is a link to nothing. Restore the file that it names.".formatted(file), e);
    } catch (IllegalArgumentException | CharacterCodingException e) {
      throw new StorageException(
          "The key %s must be %s bytes in Base64. Restore it, or delete it and set all secrets again."
              .formatted(file, Vault.KEY_BYTES),
          e);
    }
  }

  static boolean isIn(Path folder) {
    return Files.exists(folder.resolve(NAME));
  }

  private static void create(Path file) throws IOException {
    byte[] key = new byte[Vault.KEY_BYTES];
    new SecureRandom().nextBytes(key);
    try (StagedFile staged = StagedFile.beside(file)) {
      Files.createFile(
          staged.path(),
          PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rw-------")));
      Files.writeString(staged.path(), Base64.getEncoder().encodeToString(key) + "\n");
      staged.publishReplacing();
    }
  }
}
