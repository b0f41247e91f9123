package dev.tarn.acceptance;

import java.nio.file.Files;
import java.nio.file.Path;

/**
 * The tables that {@code RandomTablesTest} has left for other programs to read: a data folder, and
 * beside it a JSON file for each table that says what it holds.
 */
public final class RandomTables {
  public static final Path FOLDER =
      Path.of(System.getProperty("tarn.tables", Shell.CHECKOUT + "/target/tables"));

  private RandomTables() {}

  /** Serves them where they lie. */
  public static Server serve(Shell shell) {
    Path data = FOLDER.resolve("data");
    if (!Files.isDirectory(data)) {
      throw new AssertionError(
          "There are no tables in " + FOLDER + ". Use .ci/run, which writes them.");
    }
    return shell.export("TARN_DATA", data.toString()).serve();
  }
}
