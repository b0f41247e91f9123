package dev.tarn.cli.connection;

import dev.tarn.api.Tarn;
import dev.tarn.api.error.FolderInUseException;
import dev.tarn.cli.console.Console;
import dev.tarn.cli.console.UsageException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Chooses where a command works. Flags come before the environment, and then a server first. */
public final class Connections {
  private static final Duration PATIENCE = Duration.ofSeconds(60);

  private Connections() {}

  /** Each of {@code server}, {@code data} and {@code token} is a flag's value, if it was given. */
  public static Tarn open(
      Console console, @Nullable String server, @Nullable String data, @Nullable String token) {
    if (server != null && data != null) {
      throw new UsageException("Give either --server or --data, not both.");
    }
    if ("".equals(server) || "".equals(data)) {
      // Most likely an unset shell variable: falling back would work on the wrong catalog.
      throw new UsageException((server == null ? "--data" : "--server") + " must not be empty.");
    }
    String bearer = token != null ? token : console.variable("TARN_TOKEN");
    String url = server == null && data == null ? console.variable("TARN_SERVER") : server;
    return url != null
        ? Tarn.connect(url, bearer)
        : new SharedFolder(folder(console, data), bearer, PATIENCE).asTarn();
  }

  /** The URL of the server that {@link #open} would talk to, if it would talk to one. */
  public static Optional<String> serverUrl(
      Console console, @Nullable String server, @Nullable String data) {
    String url = server == null && data == null ? console.variable("TARN_SERVER") : server;
    if (url != null) {
      return Optional.of(url);
    }
    try {
      Tarn.open(folder(console, data)).close();
      return Optional.empty();
    } catch (FolderInUseException inUse) {
      return Optional.ofNullable(inUse.serverUrl());
    }
  }

  private static Path folder(Console console, @Nullable String data) {
    String given = data != null ? data : console.variable("TARN_DATA");
    if (given != null) {
      return console.resolve(given);
    }
    String home =
        Objects.requireNonNullElse(console.variable("HOME"), System.getProperty("user.home"));
    return console.resolve(home).resolve(".local/share/tarn");
  }
}
