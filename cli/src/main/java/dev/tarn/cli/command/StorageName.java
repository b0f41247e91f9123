package dev.tarn.cli.command;

import dev.tarn.api.Name;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** The name of a storage credential or an external location. */
final class StorageName {
  @Parameters(arity = "0..1", paramLabel = "NAME", description = "Its name.")
  private @Nullable String bare;

  @Option(names = "--name", paramLabel = "NAME", description = "The same, as a flag.")
  private @Nullable String flagged;

  Name in(Name metalake) {
    return metalake.child(Names.part(Names.either("--name", bare, flagged)));
  }
}
