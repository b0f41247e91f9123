package dev.tarn.acceptance.strace;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Replays a process's system calls, to tell what a power cut would have lost at a given moment. */
final class Trace {
  /** Follows threads, names each descriptor's file, and prints a call once it has succeeded. */
  static final String STRACE =
      "strace -f -qq -y -z -o trace -e trace=write,writev,pwrite64,sendto,sendmsg,fsync,fdatasync,"
          + "openat,/^mkdir,/^link,/^rename";

  private static final Pattern WRITE = Pattern.compile(" p?write\\w*\\(\\d+<([^>]+)>");
  private static final Pattern SYNC = Pattern.compile(" f(?:data)?sync\\(\\d+<([^>]+)>");
  private static final Pattern CREATE = Pattern.compile(" openat\\(.*O_CREAT.* = \\d+<([^>]+)>");
  private static final Pattern NAME =
      Pattern.compile(" (?:mkdir|link|rename)\\w*\\(.*\"([^\"]+)\"");

  /** What a process prints, and files that mean nothing once it has ended. */
  private static final Pattern TRANSIENT =
      Pattern.compile("folder\\.lock|server\\.url|.*-shm|process\\d+\\.(out|err)");

  private final Path root;
  private final Set<Path> opened = new HashSet<>();
  private final Set<Path> unsynced = new HashSet<>();
  private final Set<Path> synced = new HashSet<>();

  /**
   * The state of the disk at a call.
   *
   * @param synced the files and folders that were changed and synced since the moment before
   * @param unsynced those with changes that were not on the disk yet
   */
  record Moment(Set<Path> synced, Set<Path> unsynced) {}

  private Trace(Path root) {
    this.root = root;
  }

  /** The state of the files in {@code folder} at each call whose line holds {@code text}. */
  static List<Moment> moments(Path folder, String text) throws IOException {
    Trace trace = new Trace(folder.toRealPath());
    List<Moment> moments = new ArrayList<>();
    for (String call : Files.readAllLines(folder.resolve("trace"))) {
      if (call.contains(text)) {
        moments.add(new Moment(Set.copyOf(trace.synced), Set.copyOf(trace.unsynced)));
        trace.synced.clear();
      }
      trace.replay(call);
    }
    return moments;
  }

  private void replay(String call) {
    unsynced.addAll(durable(WRITE, call));
    durable(NAME, call).forEach(file -> unsynced.add(file.getParent()));
    // Opening a file again with O_CREAT makes no new name.
    durable(CREATE, call).stream()
        .filter(opened::add)
        .forEach(file -> unsynced.add(file.getParent()));
    for (Path file : durable(SYNC, call)) {
      if (unsynced.remove(file)) {
        synced.add(file);
      }
    }
  }

  /** The file that a call of this kind touches, if it is one that has to last. */
  private List<Path> durable(Pattern kind, String call) {
    Matcher matcher = kind.matcher(call);
    if (!matcher.find()) {
      return List.of();
    }
    Path file = Path.of(matcher.group(1));
    return file.startsWith(root) && !TRANSIENT.matcher(file.getFileName().toString()).matches()
        ? List.of(file)
        : List.of();
  }
}
