package dev.tarn.cli.load;

import static java.nio.file.StandardOpenOption.DELETE_ON_CLOSE;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import dev.tarn.api.error.InvalidArgumentException;
import dev.tarn.api.error.StorageException;
import dev.tarn.cli.console.Console;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/** The bytes that {@code --from} names: a file, or standard input for {@code -}. */
final class Input implements AutoCloseable {
  private final String name;
  private final InputStream stream;

  /** Set if the bytes can be read again. */
  private final @Nullable FileChannel file;

  private Input(String name, InputStream stream, @Nullable FileChannel file) {
    this.name = name;
    this.stream = stream;
    this.file = file;
  }

  /** An input to be read once. */
  static Input open(String from, Console console) {
    if (from.equals("-")) {
      return new Input("standard input", console.in(), null);
    }
    Path path = console.resolve(from);
    if (Files.isDirectory(path)) {
      throw new InvalidArgumentException(from + " is a folder. Give a CSV file.");
    }
    try {
      FileInputStream stream = new FileInputStream(path.toFile());
      return new Input(from, stream, Files.isRegularFile(path) ? stream.getChannel() : null);
    } catch (IOException e) {
      throw new InvalidArgumentException("Cannot read " + e.getMessage() + ".", e);
    }
  }

  /** An input to be read many times. A pipe is first copied to a temporary file. */
  static Input openRepeatable(String from, Console console) {
    Input input = open(from, console);
    if (input.file != null) {
      return input;
    }
    try (input) {
      return input.spool();
    } catch (IOException e) {
      throw new StorageException(
          "Cannot copy %s to a temporary file: %s.".formatted(input.name, e.getMessage()), e);
    }
  }

  private Input spool() throws IOException {
    // On Unix the file loses its name as it is opened, so not even a kill leaves it behind.
    FileChannel copy =
        FileChannel.open(Files.createTempFile("tarn-input", null), READ, WRITE, DELETE_ON_CLOSE);
    try {
      stream.transferTo(Channels.newOutputStream(copy));
      return new Input(name, Channels.newInputStream(copy), copy);
    } catch (IOException e) {
      copy.close();
      throw e;
    }
  }

  /** What to call the input in a message. */
  String name() {
    return name;
  }

  /** The bytes from their start. The stream remains this input's to close. */
  InputStream rewind() throws IOException {
    if (file != null) {
      file.position(0);
    }
    return stream;
  }

  StorageException unreadable(IOException cause) {
    return new StorageException("Cannot read %s: %s.".formatted(name, cause.getMessage()), cause);
  }

  @Override
  public void close() {
    try {
      stream.close();
    } catch (IOException e) {
      throw unreadable(e);
    }
  }
}
