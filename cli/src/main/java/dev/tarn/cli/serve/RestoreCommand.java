package dev.tarn.cli.serve;

import dev.tarn.api.activity.Restore;
import dev.tarn.api.error.InvalidArgumentException;
import dev.tarn.api.error.StorageException;
import dev.tarn.cli.console.Console;
import dev.tarn.cli.console.TerminalText;
import dev.tarn.cli.console.UsageException;
import dev.tarn.server.Settings;
import dev.tarn.server.TarnServer;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** Fills a new store from a backup, before a server first opens it. */
@Command(name = "restore", description = "Fill a new data folder or database from a backup.")
public final class RestoreCommand implements Runnable {
  private final Console console;

  @Parameters(paramLabel = "FILE", description = "What 'backup' wrote.")
  private String file = "";

  @Option(
      names = "--data",
      paramLabel = "DIR",
      description = "The data folder. Default: $TARN_DATA, or ~/.local/share/tarn.")
  private @Nullable String data;

  @Option(
      names = "--store",
      paramLabel = "URL",
      description = "A PostgreSQL database. Default: $TARN_STORE, or a file in the data folder.")
  private @Nullable String store;

  @Option(
      names = "--take_over",
      description = "Take over the files of the store that was backed up, which is gone for good.")
  private boolean takeOver;

  public RestoreCommand(Console console) {
    this.console = console;
  }

  @Override
  public void run() {
    if ("".equals(data) || "".equals(store)) {
      throw new UsageException("--data and --store must not be empty.");
    }
    Map<String, String> flags = new HashMap<>();
    if (data != null) {
      flags.put("data", console.resolve(data).toString());
    }
    if (store != null) {
      flags.put("store", store);
    }
    Settings settings = Settings.load(null, console.environment(), flags);
    Path path = console.resolve(file);
    if (!Files.isReadable(path) || Files.isDirectory(path)) {
      throw new InvalidArgumentException("There is no file %s that you may read.".formatted(path));
    }
    Restore restore;
    try (InputStream backup = Files.newInputStream(path)) {
      restore = TarnServer.restore(settings, backup, takeOver);
    } catch (IOException e) {
      throw new StorageException("Cannot read %s: %s.".formatted(path, e.getMessage()), e);
    }
    console.printLine(
        "Restored %s objects for a server on %s.".formatted(restore.objects(), settings.data()));
    Stream.concat(restore.remarks().stream(), restore.failures().stream())
        .forEach(remark -> console.printLine(TerminalText.harmless(remark)));
    console.flush();
    if (restore.borrows()) {
      console.remark(
          "Files outside the new data folder belong to the store that was backed up, so the new one only reads them. If that store is gone for good, run 'tarn takeover' on the new one.");
    }
    console.remark("If the catalog has secrets, copy secret.key there from the old data folder.");
    if (!restore.failures().isEmpty()) {
      throw new InvalidArgumentException(
          "The store is restored and can be served, but not all that it holds can be used. Mend what the lines above name.");
    }
  }
}
