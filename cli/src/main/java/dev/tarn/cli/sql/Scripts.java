package dev.tarn.cli.sql;

import dev.tarn.api.error.InvalidArgumentException;
import dev.tarn.cli.console.Console;
import dev.tarn.engine.input.TextReader;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.StringWriter;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/** Reads SQL from a file or a pipe. */
public final class Scripts {
  private static final int MAX_MILLIONS = 16;

  private Scripts() {}

  /** Standard input, unless a file other than {@code -} is given. */
  public static String read(Console console, @Nullable Path file) {
    String name = file == null ? "-" : file.toString();
    StringWriter script = new StringWriter();
    try (InputStream in =
        name.equals("-") ? console.in() : new FileInputStream(console.resolve(name).toFile())) {
      new TextReader(in, null, MAX_MILLIONS).transferTo(script);
      return script.toString();
    } catch (TextReader.BadTextException e) {
      throw new InvalidArgumentException(
          "Line %s: SQL must be saved as UTF-8, and have at most %s million characters."
              .formatted(
                  script.toString().chars().filter(each -> each == '\n').count() + 1, MAX_MILLIONS),
          e);
    } catch (IOException e) {
      throw new InvalidArgumentException("Cannot read " + e.getMessage() + ".", e);
    }
  }
}
