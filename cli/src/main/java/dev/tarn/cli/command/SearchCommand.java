package dev.tarn.cli.command;

import dev.tarn.api.activity.Hit;
import dev.tarn.cli.console.Console;
import dev.tarn.cli.output.ActivityPrinter;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** The {@code search} command. */
@Command(name = "search", description = "Find objects by their names, columns, comments and tags.")
public final class SearchCommand implements Runnable {
  private static final int MAX_HITS = 1000;

  private final Console console;

  @Parameters(
      arity = "1..*",
      paramLabel = "TEXT",
      description = "Words, each of which must start one of an object's.")
  private List<String> words = new ArrayList<>();

  @Option(
      names = "--max_results",
      paramLabel = "N",
      converter = Values.Count.class,
      description = "The most to show, up to 1000. Default: 100.")
  private long maxResults = 100;

  @Mixin private SharedFlags flags = new SharedFlags();

  public SearchCommand(Console console) {
    this.console = console;
  }

  @Override
  public void run() {
    int limit = maxResults == 0 ? MAX_HITS : (int) Math.min(maxResults, MAX_HITS);
    flags.run(
        console,
        tarn -> {
          List<Hit> hits = tarn.search(flags.metalake().last(), String.join(" ", words), limit);
          new ActivityPrinter(console, flags.output()).printHits(hits);
          if (hits.size() == limit) {
            console.remark("There may be more. Give more words, or a larger --max_results.");
          }
        });
  }
}
