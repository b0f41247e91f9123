package dev.tarn.cli.command;

import dev.tarn.cli.console.Console;
import dev.tarn.cli.output.AccessPrinter;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

/** The {@code secret_key} commands. */
@Command(name = "secret_key", description = "Rotate the key that encrypts the store's secrets.")
public final class SecretKeyCommands {
  private final Console console;

  public SecretKeyCommands(Console console) {
    this.console = console;
  }

  @Command(
      description =
          "Add a new key to secret.key, and encrypt every secret with it. In a cluster, only add it.")
  void rotate(@Mixin SharedFlags flags) {
    flags.run(console, tarn -> printer(flags).printRotation(tarn.secretKeys().rotate()));
  }

  @Command(description = "Encrypt every secret with the newest key, once every node has it.")
  void finish(@Mixin SharedFlags flags) {
    flags.run(console, tarn -> printer(flags).printRotation(tarn.secretKeys().finish()));
  }

  private AccessPrinter printer(SharedFlags flags) {
    return new AccessPrinter(console, flags.output());
  }
}
