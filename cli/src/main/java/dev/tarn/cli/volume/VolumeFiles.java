package dev.tarn.cli.volume;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tarn.api.Name;
import dev.tarn.api.Tarn;
import dev.tarn.api.error.InvalidArgumentException;
import dev.tarn.api.error.StorageException;
import dev.tarn.api.fileset.FileContents;
import dev.tarn.api.fileset.FileInfo;
import dev.tarn.cli.console.Console;
import dev.tarn.cli.console.UsageException;
import dev.tarn.cli.console.WholeOutput;
import dev.tarn.engine.input.FailureMark;
import dev.tarn.engine.output.OutputFile;
import java.io.ByteArrayInputStream;
import java.io.FileInputStream;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.file.FileVisitOption;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import java.util.stream.Stream;

/** The files of one volume. Each arrives whole or not at all; a folder arrives file by file. */
public final class VolumeFiles {
  private final Tarn tarn;
  private final Name volume;
  private final FileContents contents;
  private final Console console;

  public VolumeFiles(Tarn tarn, Name volume, Console console) {
    this.tarn = tarn;
    this.volume = volume;
    this.console = console;
    contents = tarn.contents(tarn.filesets().load(volume), null);
  }

  public List<FileInfo> list(String path) {
    return tarn.filesets().files(volume, null, path);
  }

  public boolean isFile(String path) {
    String name = lastPart(path);
    List<FileInfo> found = list(path);
    // A folder that holds one file of its own name lists just as that file would.
    return isFileAmong(found, name)
        && found.size() == 1
        && isFileAmong(list(path.substring(0, path.length() - name.length())), name);
  }

  private static boolean isFileAmong(List<FileInfo> files, String name) {
    return files.stream().anyMatch(file -> !file.folder() && file.name().equals(name));
  }

  private static String lastPart(String path) {
    return path.substring(path.lastIndexOf('/') + 1);
  }

  private static String inside(String folder, String name) {
    return folder.isEmpty() || folder.endsWith("/") ? folder + name : folder + "/" + name;
  }

  public void print(String path) {
    try (InputStream bytes = contents.read(path);
        WholeOutput output = new WholeOutput(console)) {
      console.print(bytes);
      output.finish();
    } catch (IOException e) {
      throw new StorageException("Cannot read %s: %s.".formatted(path, e.getMessage()), e);
    }
  }

  /** Copies a file or a folder out of the volume, and returns the files that it wrote. */
  public List<String> download(String path, String local) {
    Path to = console.resolve(local);
    List<String> written = new ArrayList<>();
    if (!isFile(path)) {
      downloadFolder(path, to, written);
    } else if (local.endsWith("/") || Files.isDirectory(to)) {
      makeFolder(to);
      downloadFile(path, to.resolve(lastPart(path)), written);
    } else {
      downloadFile(path, to, written);
    }
    return written;
  }

  private static void makeFolder(Path folder) {
    if (!Files.isDirectory(folder) && !folder.toFile().mkdirs()) {
      throw new StorageException("Cannot make the folder %s.".formatted(folder));
    }
  }

  private void downloadFolder(String path, Path to, List<String> written) {
    List<FileInfo> files = list(path);
    makeFolder(to);
    for (FileInfo file : files) {
      Path target = to.resolve(file.name());
      // The names come from a server, which must not choose where on this machine they land.
      if (file.name().matches("\\.{0,2}|(?s).*/.*")) {
        throw new InvalidArgumentException("'%s' cannot be a file's name.".formatted(file.name()));
      }
      if (file.folder()) {
        downloadFolder(inside(path, file.name()), target, written);
      } else {
        downloadFile(inside(path, file.name()), target, written);
      }
    }
  }

  private void downloadFile(String path, Path to, List<String> written) {
    OutputFile.replace(
        to,
        draft -> {
          try (InputStream bytes = contents.read(path);
              OutputStream copy = new FileOutputStream(draft.toFile())) {
            bytes.transferTo(copy);
          }
        });
    written.add(to.toString());
  }

  /** Copies a file, a folder or standard input into the volume, and returns the paths written. */
  public List<String> upload(String from, String path, boolean overwrite) {
    boolean intoFolder = path.isEmpty() || path.endsWith("/");
    if (from.isEmpty()) {
      throw new UsageException("--from must not be empty.");
    }
    if (from.equals("-")) {
      if (intoFolder) {
        throw new UsageException("Standard input has no name. Give the file one with --path.");
      }
      // A command that fails before its first byte leaves no other sign in a pipe.
      if (overwrite && console.inputIsEmpty()) {
        throw new InvalidArgumentException(
            "There is nothing on standard input, so %s is not replaced. To empty it, give --from an empty file."
                .formatted(path));
      }
      contents.write(path, FailureMark.refusedIn("standard input", console.in()), overwrite);
      return List.of(path);
    }
    Path source = console.resolve(from);
    if (!Files.isDirectory(source)) {
      String target = intoFolder ? path + source.getFileName() : path;
      uploadFile(source, target, overwrite);
      return List.of(target);
    }
    List<String> written = new ArrayList<>();
    for (Path file : filesIn(source)) {
      String target = inside(path, source.relativize(file).toString());
      try {
        uploadFile(file, target, overwrite);
      } catch (RuntimeException e) {
        if (!written.isEmpty()) {
          console.remark(
              "Files written before the failure, which stay: %s.".formatted(written.size()));
        }
        throw e;
      }
      written.add(target);
    }
    return written;
  }

  private static List<Path> filesIn(Path folder) {
    try (Stream<Path> all = Files.walk(folder, FileVisitOption.FOLLOW_LINKS)) {
      return all.filter(Files::isRegularFile).sorted().toList();
    } catch (IOException | UncheckedIOException e) {
      throw new StorageException("Cannot list %s: %s.".formatted(folder, e.getMessage()), e);
    }
  }

  private void uploadFile(Path file, String target, boolean overwrite) {
    try (InputStream bytes = new FileInputStream(file.toFile())) {
      contents.write(target, bytes, overwrite);
    } catch (IOException e) {
      throw new InvalidArgumentException("Cannot read " + e.getMessage() + ".", e);
    }
  }

  /** Writes a line of made-up text, and returns its path. It never replaces a file. */
  public List<String> writeSample(String path) {
    String target = path.isEmpty() || path.endsWith("/") ? path + UUID.randomUUID() + ".txt" : path;
    contents.write(target, new ByteArrayInputStream("A sample file.\n".getBytes(UTF_8)), false);
    console.remark("This is a made-up sample file.");
    return List.of(target);
  }
}
