package dev.tarn.formats.iceberg;

import dev.tarn.api.error.InvalidArgumentException;
import dev.tarn.formats.storage.StrayFiles;
import dev.tarn.storage.FileErrors;
import dev.tarn.storage.Location;
import dev.tarn.storage.Storage;
import java.io.IOException;
import java.nio.file.NoSuchFileException;
import java.nio.file.NotDirectoryException;
import java.util.Comparator;
import java.util.Optional;
import java.util.regex.Pattern;

/** Keeps a new table out of a folder whose files its first removal of orphans would delete. */
public final class NewFolders {
  /** How Iceberg's libraries name a data file: by partition, task and operation. */
  private static final Pattern DATA_FILE =
      Pattern.compile("\\d{5}-\\d+-\\p{XDigit}{8}(-\\p{XDigit}{4}){3}-\\p{XDigit}{12}.*");

  private NewFolders() {}

  /** For someone who gives a folder and columns, and may mean the table that is there. */
  static void requireEmpty(Storage storage, Location folder) {
    Optional<String> existing = newestMetadata(storage, folder);
    if (existing.isPresent()) {
      throw new InvalidArgumentException(
          "The folder %s holds an Iceberg table, whose files a new table would not read and a vacuum would delete. Choose an empty folder, or register that table by giving its current metadata file as the location. The newest is %s."
              .formatted(folder, existing.get()));
    }
    StrayFiles.refuse(storage, folder, name -> false);
  }

  /**
   * For engines, which create a table again where they dropped one, or where a create of theirs
   * died after its first files.
   */
  public static void requireNoOtherFormat(Storage storage, Location folder) {
    if (storage.reaches(folder) && newestMetadata(storage, folder).isEmpty()) {
      StrayFiles.refuse(
          storage, folder, name -> name.equals("metadata") || DATA_FILE.matcher(name).matches());
    }
  }

  private static Optional<String> newestMetadata(Storage storage, Location folder) {
    String metadata = folder.resolve("metadata").toLiteral();
    try {
      return new MetadataFiles(storage)
          .in(metadata).stream().max(Comparator.comparingInt(MetadataFiles::numberOf));
    } catch (NoSuchFileException | NotDirectoryException e) {
      return Optional.empty();
    } catch (IOException e) {
      throw FileErrors.refusal("list " + metadata, e);
    }
  }
}
