package dev.tarn.engine;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toMap;

import dev.tarn.api.error.InvalidArgumentException;
import dev.tarn.api.error.UnsupportedException;
import dev.tarn.api.rows.Row;
import dev.tarn.api.table.TableInfo;
import dev.tarn.api.type.Column;
import dev.tarn.engine.input.Input;
import dev.tarn.engine.input.InputFiles;
import dev.tarn.engine.input.InputOptions;
import dev.tarn.engine.load.InputRows;
import dev.tarn.engine.progress.Observer;
import dev.tarn.engine.progress.Progress;
import dev.tarn.formats.plain.FolderValues;
import dev.tarn.formats.table.FileTable;
import dev.tarn.formats.table.FileTableFormat;
import dev.tarn.formats.table.FolderTable;
import dev.tarn.formats.table.TableAccess;
import dev.tarn.formats.table.TableVersion;
import dev.tarn.formats.values.RowSource;
import dev.tarn.storage.FileEntry;
import dev.tarn.storage.Location;
import dev.tarn.storage.Storage;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * CSV and JSON tables: the files at a location, read as a load reads them. The table's properties
 * stand in for the flags.
 */
public final class TextTables implements FileTableFormat {
  /** Spark's names for options, where they are not Tarn's own. */
  private static final Map<String, String> SPARK_OPTIONS =
      Map.of("sep", "delimiter", "nullvalue", "null", "charset", "encoding");

  public TextTables() {}

  @Override
  public boolean isFor(String format) {
    return format.equals("csv") || format.equals("json");
  }

  @Override
  public FileTable open(TableAccess access) {
    if (access.isPreview()) {
      // One value with two meanings would have the server read the whole file.
      throw new UnsupportedException("CSV and JSON tables have no preview; use 'tarn table read'");
    }
    return new FolderTable(() -> files(access));
  }

  private static TableVersion files(TableAccess access) throws IOException {
    Observer observer = text -> access.remarks().accept(forProperties(text));
    return new TextFolder(
        access.table().columns(),
        access.location().isLocal() ? onDisk(access, observer) : inStore(access, observer));
  }

  private static List<TextFolder.Part> onDisk(TableAccess access, Observer observer)
      throws IOException {
    TableInfo table = access.table();
    Location location = access.location();
    Path path = location.toPath();
    requireReach(access.storage(), location);
    if (!Files.isDirectory(path) && !Files.isRegularFile(path)) {
      throw new InvalidArgumentException("there is nothing at its location, " + path);
    }
    InputFiles source =
        Files.isDirectory(path)
            ? InputFiles.folder(path.toString(), path, options(table), observer)
            : InputFiles.open(path.toString(), path, options(table), observer);
    Map<FolderValues, List<Input>> folders = new LinkedHashMap<>();
    for (Input input : source.inputs()) {
      folders
          .computeIfAbsent(
              FolderValues.plainlySpelled(table.columns(), path.relativize(input.file())),
              values -> new ArrayList<>())
          .add(input);
    }
    List<TextFolder.Part> parts = new ArrayList<>();
    folders.forEach(
        (values, inputs) ->
            parts.add(
                new TextFolder.Part(
                    values,
                    inputs.stream()
                        .map(input -> values.file(Location.of(input.file()), input.size()))
                        .toList(),
                    positions -> rows(source.only(inputs), table.columns(), positions, observer))));
    return parts;
  }

  /**
   * The files are read by their paths, so a storage that keeps to the folder must be asked first.
   */
  private static void requireReach(Storage storage, Location location) throws IOException {
    if (storage.isFolder(location)) {
      try (Stream<FileEntry> all = storage.walk(location)) {
        all.filter(entry -> entry.kind() == FileEntry.Kind.LINK)
            .forEach(link -> storage.localPath(link.location()));
      }
    }
  }

  /** Each file is copied to the temporary folder when its turn comes, and deleted after it. */
  private static List<TextFolder.Part> inStore(TableAccess access, Observer observer)
      throws IOException {
    InputOptions options = options(access.table());
    Map<Path, FileEntry> entries = entries(access.storage(), access.location());
    List<TextFolder.Part> parts = new ArrayList<>();
    for (Path path :
        InputFiles.dataAmong(access.location().display(), entries.keySet(), observer)) {
      FileEntry entry = requireNonNull(entries.get(path));
      Location location = entry.location();
      FolderValues values = FolderValues.plainlySpelled(access.table().columns(), path);
      parts.add(
          new TextFolder.Part(
              values,
              List.of(values.file(location, entry.size())),
              positions -> {
                try (InputStream bytes = access.storage().open(location)) {
                  InputFiles copy = InputFiles.of(location.display(), bytes, path, options);
                  return rows(copy, access.table().columns(), positions, observer);
                }
              }));
    }
    return parts;
  }

  /** The files that are not empty, by their paths from the location. */
  private static Map<Path, FileEntry> entries(Storage storage, Location location)
      throws IOException {
    FileEntry root =
        storage
            .stat(location)
            .orElseThrow(
                () ->
                    new InvalidArgumentException(
                        "there is nothing at its location, " + location.display()));
    if (root.isFile()) {
      return Map.of(Path.of(root.name()), root);
    }
    Path folder = Path.of(location.relativePath());
    try (Stream<FileEntry> all = storage.walk(location)) {
      return all.filter(entry -> entry.isFile() && entry.size() > 0)
          .collect(
              toMap(
                  entry -> folder.relativize(Path.of(entry.location().relativePath())),
                  entry -> entry));
    }
  }

  private static RowSource rows(
      InputFiles source, List<Column> columns, List<Integer> positions, Observer observer) {
    InputRows rows = new InputRows(source, columns, Progress.NONE);
    return new RowSource() {
      @Override
      public @Nullable Row read() {
        try {
          if (!rows.hasNext()) {
            return null;
          }
        } catch (InvalidArgumentException e) {
          throw new InvalidArgumentException(forProperties(String.valueOf(e.getMessage())), e);
        }
        Row row = rows.next();
        return Row.of(positions.stream().map(row::get).toArray());
      }

      @Override
      public void close() {
        rows.close();
        source.close();
        rows.remarks().forEach(observer::remark);
      }
    };
  }

  private static InputOptions options(TableInfo table) {
    Map<String, String> options = new LinkedHashMap<>();
    options.put("from_format", table.format());
    options.put("keep_empty_rows", "true");
    options.put("keep_doubtful_rows", "true");
    options.put("ignore_unknown", String.valueOf(table.format().equals("json")));
    table
        .properties()
        .forEach(
            (property, value) -> {
              String option = property.toLowerCase(Locale.ROOT).replaceFirst("^option\\.", "");
              if (option.equals("header")) {
                options.putIfAbsent("header_line", value.equalsIgnoreCase("true") ? "1" : "0");
              } else {
                options.put(SPARK_OPTIONS.getOrDefault(option, option), value);
              }
            });
    options.keySet().removeIf(option -> !InputOptions.isOption(option));
    try {
      return InputOptions.of(options).withOptionalHeader();
    } catch (InvalidArgumentException e) {
      throw new InvalidArgumentException("a property of it cannot be used. " + e.getMessage(), e);
    }
  }

  private static String forProperties(String message) {
    return message.contains(" --") || message.contains("(--")
        ? message
            + " For this table, set a flag as a property: table alter --set_property NAME=VALUE."
        : message;
  }
}
