package dev.tarn.cli.serve;

import dev.tarn.cli.console.Console;
import dev.tarn.server.Settings;
import dev.tarn.server.TarnServer;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** Runs a server until it is told to stop. */
@Command(
    name = "serve",
    description = "Serve a data folder over HTTP, until interrupted.",
    abbreviateSynopsis = true,
    footer = {"", "Flags win over TARN_* variables, and those over the settings file."})
public final class ServeCommand implements Runnable {
  private final Console console;

  @Option(
      names = "--data",
      paramLabel = "DIR",
      description = "The data folder. Default: $TARN_DATA, or ~/.local/share/tarn.")
  private @Nullable String data;

  @Option(
      names = "--host",
      paramLabel = "HOST",
      description = "The address to listen on. Default: 127.0.0.1.")
  private @Nullable String host;

  @Option(
      names = "--port",
      paramLabel = "N",
      description = "The port to listen on; 0 picks a free one. Default: 8090.")
  private @Nullable Integer port;

  @Option(
      names = "--hive_port",
      paramLabel = "N",
      description = "Also serve the Hive Metastore's protocol on this port, such as 9083.")
  private @Nullable Integer hivePort;

  @Option(
      names = "--auth",
      description = "Ask who is calling. The first start prints an administrator's token.")
  private boolean auth;

  @Option(names = "--insecure", description = "Allow listening beyond loopback without --auth.")
  private boolean insecure;

  @Option(
      names = "--store",
      paramLabel = "URL",
      description =
          "A PostgreSQL database to share with other nodes, as jdbc:postgresql://... Default: $TARN_STORE, or a file in the data folder.")
  private @Nullable String store;

  @Option(
      names = "--config",
      paramLabel = "FILE",
      description = "A settings file. Default: $TARN_CONFIG.")
  private @Nullable String config;

  @Option(
      names = "--set",
      paramLabel = "KEY=VALUE",
      description = "Any other setting. May be repeated.")
  private Map<String, String> others = new LinkedHashMap<>();

  public ServeCommand(Console console) {
    this.console = console;
  }

  @Override
  public void run() {
    Settings settings =
        Settings.load(
            config == null ? null : console.resolve(config), console.environment(), flags());
    // Listening first lets a signal that comes during the start still end in a clean close.
    try (StopSignals signals = new StopSignals();
        TarnServer server = TarnServer.start(settings)) {
      console.printLine("Tarn is serving %s at %s".formatted(settings.data(), server.url()));
      server.hiveUri().ifPresent(uri -> console.printLine("Its Hive Metastore is at " + uri));
      server
          .newAdministratorToken()
          .ifPresent(
              token ->
                  console.printLine(
                      "The administrator's token, which is shown only this once: " + token));
      console.flush();
      signals.await();
    }
  }

  private Map<String, String> flags() {
    Map<String, String> flags = new LinkedHashMap<>(others);
    if (data != null) {
      flags.put("data", data);
    }
    if (host != null) {
      flags.put("host", host);
    }
    if (port != null) {
      flags.put("port", port.toString());
    }
    if (hivePort != null) {
      flags.put("hive-port", hivePort.toString());
    }
    if (store != null) {
      flags.put("store", store);
    }
    if (auth) {
      flags.put("auth", "true");
    }
    if (insecure) {
      flags.put("insecure", "true");
    }
    return flags;
  }
}
