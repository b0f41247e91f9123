package dev.tarn.cli.command;

import dev.tarn.api.connect.EngineSettings;
import dev.tarn.cli.console.Console;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** The {@code connect} command. */
@Command(name = "connect", description = "Print the settings that connect an engine to a catalog.")
public final class ConnectCommand implements Runnable {
  private static final String DEFAULT_URL = "http://127.0.0.1:8090";

  private final Console console;

  @Parameters(paramLabel = "ENGINE", description = "One of ${COMPLETION-CANDIDATES}.")
  private EngineSettings.Engine engine = EngineSettings.Engine.SPARK;

  @Option(names = "--catalog", paramLabel = "NAME", description = "Default: main.")
  private String catalog = "main";

  @Option(
      names = "--hive_port",
      paramLabel = "N",
      description = "Connect through the Hive Metastore that the server has on this port.")
  private @Nullable Integer hivePort;

  @Mixin private SharedFlags flags = new SharedFlags();

  public ConnectCommand(Console console) {
    this.console = console;
  }

  @Override
  public void run() {
    flags.run(console, tarn -> tarn.catalogs().load(flags.metalake().child(catalog)));
    Optional<String> url = flags.serverUrl(console);
    if (url.isEmpty()) {
      console.remark(
          "No server is running. These settings are for the one that 'tarn serve' starts.");
    }
    EngineSettings settings =
        new EngineSettings(
            url.orElse(DEFAULT_URL), flags.metalake().child(catalog), flags.token(console));
    console.print(hivePort == null ? settings.of(engine) : settings.overHive(engine, hivePort));
  }
}
