package dev.tarn.cli.command;

import dev.tarn.api.activity.Activity;
import dev.tarn.api.activity.Event;
import dev.tarn.api.error.UnavailableException;
import dev.tarn.cli.console.Console;
import dev.tarn.cli.output.ActivityPrinter;
import java.time.Duration;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The {@code watch} command. */
@Command(name = "watch", description = "Print changes as they happen, until interrupted.")
public final class WatchCommand implements Runnable {
  private static final Duration PAUSE = Duration.ofMillis(500);

  private final Console console;

  @Option(
      names = "--after",
      paramLabel = "POSITION",
      converter = Values.Count.class,
      description = "Go on from this position; 0 for the oldest that is kept. Default: now.")
  private @Nullable Long after;

  @Option(
      names = "--max_results",
      paramLabel = "N",
      converter = Values.Count.class,
      description = "End after this many changes. Default, or 0: never.")
  private long maxResults;

  @Mixin private SharedFlags flags = new SharedFlags();

  public WatchCommand(Console console) {
    this.console = console;
  }

  @Override
  public void run() {
    flags.run(
        console,
        tarn -> {
          try {
            follow(tarn.activity());
          } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
          }
        });
  }

  private void follow(Activity activity) throws InterruptedException {
    long start = after != null ? after : activity.position();
    // A server that never answered is more likely a wrong address than a restart.
    Activity.Batch batch = activity.changes(start, Activity.MAX_EVENTS);
    console.remark("Watching after position %s.".formatted(start));
    ActivityPrinter printer = new ActivityPrinter(console, flags.output());
    printer.printHeading();
    String metalake = flags.givenMetalake();
    long printed = 0;
    while (true) {
      for (Event event : batch.events()) {
        if (metalake == null || event.object().name().prefix(1).last().equals(metalake)) {
          printer.printEvent(event);
          if (++printed == maxResults) {
            return;
          }
        }
      }
      console.flush();
      if (!batch.more()) {
        Thread.sleep(PAUSE.toMillis());
      }
      batch = await(activity, batch.position());
    }
  }

  /** The next batch, however long the server is away. */
  private Activity.Batch await(Activity activity, long position) throws InterruptedException {
    for (boolean told = false; ; told = true) {
      try {
        return activity.changes(position, Activity.MAX_EVENTS);
      } catch (UnavailableException e) {
        if (!told) {
          console.remark(
              "%s Waiting to go on after position %s.".formatted(e.getMessage(), position));
        }
        Thread.sleep(PAUSE.toMillis());
      }
    }
  }
}
