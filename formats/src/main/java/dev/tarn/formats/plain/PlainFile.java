package dev.tarn.formats.plain;

import dev.tarn.api.error.InvalidArgumentException;
import dev.tarn.formats.partition.PartitionText;
import dev.tarn.storage.Location;
import java.io.IOException;
import java.nio.file.FileVisitOption;
import java.nio.file.FileVisitResult;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.SimpleFileVisitor;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A data file in a folder that is laid out as Hive does it.
 *
 * @param partitions the values that the folders above it give, outermost first
 */
record PlainFile(Path path, Map<String, @Nullable String> partitions) {
  /** Where there is one of these, a log says which files count. */
  private static final Set<String> LOGS = Set.of("_delta_log", "_spark_metadata", ".hoodie");

  /** The file that {@code source} is, or those below it in the order of their paths. */
  static List<PlainFile> list(Path source) throws IOException {
    if (Files.notExists(source)) {
      throw new InvalidArgumentException(source + " does not exist");
    }
    if (!Files.isDirectory(source)) {
      return List.of(new PlainFile(source, Map.of()));
    }
    List<PlainFile> files = new ArrayList<>();
    Files.walkFileTree(
        source,
        Set.of(FileVisitOption.FOLLOW_LINKS),
        Integer.MAX_VALUE,
        new SimpleFileVisitor<>() {
          @Override
          public FileVisitResult preVisitDirectory(Path folder, BasicFileAttributes attributes) {
            if (folder.equals(source)) {
              return FileVisitResult.CONTINUE;
            }
            if (LOGS.contains(folder.getFileName().toString())) {
              throw new InvalidArgumentException(
                  "only the log %s knows which files hold its rows; read it as a table of that format"
                      .formatted(folder));
            }
            return isHidden(folder) ? FileVisitResult.SKIP_SUBTREE : FileVisitResult.CONTINUE;
          }

          @Override
          public FileVisitResult visitFile(Path file, BasicFileAttributes attributes) {
            // Writers leave empty files as markers.
            if (!isHidden(file) && attributes.size() > 0) {
              files.add(new PlainFile(file, partitions(source.relativize(file))));
            }
            return FileVisitResult.CONTINUE;
          }
        });
    files.sort(Comparator.comparing(PlainFile::path));
    return files;
  }

  private static boolean isHidden(Path path) {
    String name = path.getFileName().toString();
    return name.startsWith(".") || (name.startsWith("_") && !name.contains("="));
  }

  private static Map<String, @Nullable String> partitions(Path relative) {
    Map<String, @Nullable String> values = new LinkedHashMap<>();
    for (int i = 0; i < relative.getNameCount() - 1; i++) {
      String folder = relative.getName(i).toString();
      int equals = folder.indexOf('=');
      if (equals > 0) {
        String value = folder.substring(equals + 1);
        values.put(
            Location.unescape(folder.substring(0, equals)),
            value.equals(PartitionText.NULL) ? null : Location.unescape(value));
      }
    }
    return values;
  }
}
