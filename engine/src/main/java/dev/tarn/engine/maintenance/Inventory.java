package dev.tarn.engine.maintenance;

import dev.tarn.api.error.InvalidArgumentException;
import dev.tarn.api.maintenance.FileTotals;
import dev.tarn.formats.table.FileMarks;
import dev.tarn.formats.table.Retention;
import dev.tarn.storage.FileEntry;
import dev.tarn.storage.Location;
import dev.tarn.storage.Storage;
import java.io.IOException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * The files that a table's folder held when a vacuum began, and what is known of each. Only these
 * can be deleted. They go by their paths below the folder, so all spellings of one file agree.
 */
final class Inventory implements FileMarks {
  /** A file's state only ever moves down this list. */
  private enum State {
    /** No version names it, and it is not the table's to delete, or too young. */
    UNKNOWN,
    ORPHAN,
    RETIRED,
    RECORD,
    KEPT
  }

  private static final class Listed {
    private final long size;
    private final long modifiedMillis;
    private State state;

    Listed(FileEntry file, State state) {
      this.size = file.size();
      this.modifiedMillis = file.modified().toEpochMilli();
      this.state = state;
    }

    boolean isGarbage() {
      return state == State.ORPHAN || state == State.RETIRED;
    }

    void advance(State next) {
      state = next.compareTo(state) > 0 ? next : state;
    }
  }

  private final Storage storage;
  private final Location folder;
  private final Location realFolder;
  private final long youngSince;
  private final NavigableMap<String, Listed> files = new TreeMap<>();

  /** What kept versions name, and the listing does not have. */
  private final Set<String> unlisted = new HashSet<>();

  private final Set<String> retiredOutside = new HashSet<>();

  Inventory(Storage storage, Location folder, Litter litter, Retention retention)
      throws IOException {
    this.storage = storage;
    this.folder = folder;
    this.realFolder = storage.canonical(folder);
    this.youngSince = retention.now().minus(Retention.WRITERS_TIME).toEpochMilli();
    Set<String> otherTables = new HashSet<>();
    try (Stream<FileEntry> entries = storage.walk(folder)) {
      entries
          .filter(file -> file.isFile() && file.name().chars().noneMatch(Character::isISOControl))
          .forEach(
              file -> {
                String path = below(folder, file.location()).orElseThrow();
                litter.otherTableAt(path).ifPresent(otherTables::add);
                boolean isOrphan = !retention.covers(file.modified()) && litter.includes(path);
                files.put(path, new Listed(file, isOrphan ? State.ORPHAN : State.UNKNOWN));
              });
    }
    otherTables.forEach(prefix -> under(prefix).forEach(file -> file.advance(State.KEPT)));
  }

  @Override
  public void needed(String file) {
    find(file).ifPresentOrElse(listed -> listed.advance(State.KEPT), () -> unlisted.add(file));
  }

  @Override
  public void retired(String file) {
    Optional<Listed> listed = find(file);
    listed.ifPresent(found -> found.advance(State.RETIRED));
    if (listed.isEmpty() && parse(file).filter(folder::contains).isEmpty()) {
      retiredOutside.add(file);
    }
  }

  @Override
  public void record(String file) {
    find(file).ifPresent(listed -> listed.advance(State.RECORD));
  }

  /** Keeps files and folders, and gives the number of files that would have gone. */
  long keep(List<String> urls) {
    long spared = 0;
    for (String url : urls) {
      Location location = Location.parseLiteral(url);
      List<Listed> held = new ArrayList<>();
      if (location.contains(realFolder)) {
        held.addAll(files.values());
      } else {
        find(url).ifPresent(held::add);
        below(realFolder, location).ifPresent(path -> held.addAll(under(path + "/")));
      }
      spared += held.stream().filter(Listed::isGarbage).count();
      held.forEach(file -> file.advance(State.KEPT));
    }
    return spared;
  }

  /**
   * Refuses to go on if a file that looks unneeded may be one that a kept version names in another
   * way: on another host, in the place that the table was copied from, or with other escapes.
   */
  void requireOneSpelling() throws IOException {
    if (unlisted.isEmpty()) {
      return;
    }
    Map<String, List<String>> byName =
        unlisted.stream().collect(Collectors.groupingBy(file -> nameOf(unescaped(file))));
    for (Map.Entry<String, Listed> file : files.entrySet()) {
      if (!file.getValue().isGarbage()) {
        continue;
      }
      String path = unescaped(file.getKey());
      for (String named : byName.getOrDefault(nameOf(path), List.of())) {
        if (unescaped(named).endsWith("/" + path)
            || (file.getValue().state == State.ORPHAN && isMissing(named))) {
          throw new InvalidArgumentException(
              "it names the file %s, which may be %s by another name, so nothing was deleted; correct its metadata or its location"
                  .formatted(named, folder.resolve(file.getKey()).display()));
        }
      }
    }
  }

  /** When the newest orphan was written, if a writer may yet commit it. */
  Optional<Instant> newestYoungOrphan() {
    return youngOrphans()
        .map(file -> Instant.ofEpochMilli(file.modifiedMillis))
        .max(Instant::compareTo);
  }

  /** Keeps those that a writer may yet commit, and gives their number. */
  long keepYoungOrphans() {
    List<Listed> young = youngOrphans().toList();
    young.forEach(file -> file.advance(State.KEPT));
    return young.size();
  }

  /** The paths of the files to delete. Hadoop's checksum of a file goes just before it. */
  List<String> garbage() {
    List<String> paths = new ArrayList<>();
    files.forEach(
        (path, file) -> {
          if (file.isGarbage()) {
            String name = nameOf(path);
            String checksum =
                path.substring(0, path.length() - name.length()) + "." + name + ".crc";
            if (files.containsKey(checksum)) {
              paths.add(checksum);
            }
            paths.add(path);
          }
        });
    return paths;
  }

  FileTotals totals() {
    return totals(files.values().stream());
  }

  /** What the expiry and the deletions take away together. */
  FileTotals freed() {
    return totals(garbage().stream().map(files::get))
        .plus(totals(files.values().stream().filter(file -> file.state == State.RECORD)));
  }

  /** The number of files that only expiring versions name, and that lie elsewhere. */
  long retiredOutside() {
    return retiredOutside.stream().filter(file -> !unlisted.contains(file)).count();
  }

  private Stream<Listed> youngOrphans() {
    return files.values().stream()
        .filter(file -> file.state == State.ORPHAN && file.modifiedMillis > youngSince);
  }

  private Collection<Listed> under(String prefix) {
    return files.subMap(prefix, prefix + Character.MAX_VALUE).values();
  }

  /** The listing has no links, so a name that it lacks may lead to one of its files through one. */
  private Optional<Listed> find(String file) {
    return parse(file)
        .flatMap(
            location ->
                below(folder, location)
                    .map(files::get)
                    .or(() -> below(realFolder, storage.canonical(location)).map(files::get)));
  }

  private boolean isMissing(String file) throws IOException {
    Optional<Location> inside = parse(file).filter(folder::contains);
    return inside.isPresent() && !storage.isFile(inside.get());
  }

  private static Optional<Location> parse(String file) {
    return Location.tryParseLiteral(file.startsWith("s3n:") ? "s3:" + file.substring(4) : file);
  }

  private static Optional<String> below(Location folder, Location file) {
    String prefix = folder.key();
    String key = file.key();
    return key.length() > prefix.length() && key.startsWith(prefix)
        ? Optional.of(key.substring(prefix.length(), key.length() - 1))
        : Optional.empty();
  }

  private static String unescaped(String path) {
    String plainer = path.indexOf('%') < 0 ? path : Location.unescape(path);
    return plainer.equals(path) ? path : unescaped(plainer);
  }

  private static String nameOf(String path) {
    return path.substring(path.lastIndexOf('/') + 1);
  }

  private static FileTotals totals(Stream<Listed> files) {
    return files
        .map(file -> new FileTotals(1, file.size))
        .reduce(FileTotals.NONE, FileTotals::plus);
  }
}
