package dev.tarn.cli.command;

import dev.tarn.api.Name;
import dev.tarn.api.Tarn;
import dev.tarn.cli.connection.Connections;
import dev.tarn.cli.console.Console;
import dev.tarn.cli.console.UsageException;
import dev.tarn.cli.output.ObjectPrinter;
import dev.tarn.cli.output.OutputFormat;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** The flags of every command on the catalog: where it works, and how it prints. */
@Command(sortOptions = false, abbreviateSynopsis = true)
final class SharedFlags {
  @Option(
      names = "--output",
      paramLabel = "FORMAT",
      converter = Values.Output.class,
      description = "One of ${COMPLETION-CANDIDATES}. Default: table.")
  private OutputFormat output = OutputFormat.TABLE;

  @Option(names = "--metalake", paramLabel = "NAME", description = "Default: default.")
  private String metalake = Tarn.DEFAULT_METALAKE;

  @Option(
      names = "--server",
      paramLabel = "URL",
      description = "The server to talk to. Default: $TARN_SERVER, or none.")
  private @Nullable String server;

  @Option(
      names = "--auth_token",
      paramLabel = "TOKEN",
      description = "The token to send to the server. Default: $TARN_TOKEN.")
  private @Nullable String token;

  @Option(
      names = "--data",
      paramLabel = "DIR",
      description =
          "The data folder, without a server. Default: $TARN_DATA, or ~/.local/share/tarn.")
  private @Nullable String data;

  Tarn connect(Console console) {
    return Connections.open(console, server, data, token);
  }

  OutputFormat output() {
    return output;
  }

  ObjectPrinter printer(Console console) {
    return new ObjectPrinter(console, output);
  }

  Name metalake() {
    if (metalake.isEmpty()) {
      throw new UsageException("--metalake must not be empty.");
    }
    return Name.of(metalake);
  }
}
