package dev.tarn.core.migration;

import dev.tarn.api.Name;
import dev.tarn.api.ObjectKind;
import dev.tarn.api.ObjectRef;
import dev.tarn.api.error.InvalidArgumentException;
import dev.tarn.core.objects.FolderClaims;
import dev.tarn.core.store.body.Body;
import dev.tarn.core.store.body.FilesetBody;
import dev.tarn.storage.Location;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;

/** The folders that a dry run has given out, of which the store knows nothing. */
final class PlannedFolders {

  private final NavigableMap<String, Name> tables = new TreeMap<>();
  private final NavigableMap<String, Name> filesets = new TreeMap<>();

  /** Fails as {@link FolderClaims#requireFree} would. */
  synchronized void claim(Name name, Body body) {
    boolean isFileset = body instanceof FilesetBody;
    for (String claim : body.claims()) {
      Location folder = Location.parse(claim);
      requireFree(tables, ObjectKind.TABLE, folder);
      if (!isFileset) {
        requireFree(filesets, ObjectKind.FILESET, folder);
      }
      (isFileset ? filesets : tables).put(folder.key(), name);
    }
  }

  private static void requireFree(
      NavigableMap<String, Name> given, ObjectKind kind, Location folder) {
    Optional<Name> other =
        Stream.concat(
                folder.enclosingKeys().stream(), Stream.ofNullable(given.ceilingKey(folder.key())))
            .filter(key -> key.startsWith(folder.key()) || folder.key().startsWith(key))
            .flatMap(key -> Stream.ofNullable(given.get(key)))
            .findFirst();
    if (other.isPresent()) {
      throw new InvalidArgumentException(
          "The location %s overlaps that of %s. Exclude one of the two."
              .formatted(folder, new ObjectRef(kind, other.get())));
    }
  }
}
