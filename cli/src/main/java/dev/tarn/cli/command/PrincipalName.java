package dev.tarn.cli.command;

import dev.tarn.api.Name;
import dev.tarn.cli.console.UsageException;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** The argument that names a group or a role. Such a name is taken as it is, dots and all. */
final class PrincipalName {
  @Parameters(arity = "0..1", paramLabel = "NAME", description = "Its name.")
  private @Nullable String bare;

  @Option(names = "--name", paramLabel = "NAME", description = "The same, as a flag.")
  private @Nullable String flagged;

  Name in(Name metalake) {
    return in(metalake, Names.either("--name", bare, flagged));
  }

  static Name in(Name metalake, String text) {
    if (text.isEmpty()) {
      throw new UsageException("The name of a user, a group or a role must not be empty.");
    }
    return metalake.child(text);
  }
}
