package dev.tarn.cli.command;

import dev.tarn.api.Name;
import dev.tarn.api.activity.Activity;
import dev.tarn.api.activity.Event;
import dev.tarn.cli.console.Console;
import dev.tarn.cli.console.WholeOutput;
import dev.tarn.cli.output.ActivityPrinter;
import java.util.Iterator;
import java.util.NoSuchElementException;
import java.util.function.LongFunction;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** The {@code history} command. */
@Command(name = "history", description = "Show who changed what, newest first.")
public final class HistoryCommand implements Runnable {
  private final Console console;

  @Parameters(
      arity = "0..1",
      paramLabel = "NAME",
      description = "An object, with all that it holds. Default: everything, or all of --metalake.")
  private @Nullable String name;

  @Option(
      names = "--max_results",
      paramLabel = "N",
      converter = Values.Count.class,
      description = "The most to show; 0 for all. Default: 100.")
  private long maxResults = 100;

  @Option(
      names = "--before",
      paramLabel = "POSITION",
      converter = Values.Count.class,
      description = "Start below this position.")
  private long before;

  @Mixin private SharedFlags flags = new SharedFlags();

  public HistoryCommand(Console console) {
    this.console = console;
  }

  @Override
  public void run() {
    Name object =
        name != null
            ? Names.below(flags.metalake(), name)
            : flags.givenMetalake() != null ? flags.metalake() : null;
    flags.run(
        console,
        tarn -> {
          Events events =
              new Events(
                  position -> tarn.activity().history(object, position, Activity.MAX_EVENTS));
          try (WholeOutput output = new WholeOutput(console)) {
            new ActivityPrinter(console, flags.output()).printHistory(events);
            output.finish();
          }
          if (events.remain()) {
            console.remark("There are more. Go on with --before %s.".formatted(events.last));
          }
        });
  }

  /** Reads a batch at a time, so that any length of history prints in bounded memory. */
  private final class Events implements Iterator<Event> {
    private final LongFunction<Activity.Batch> below;
    private Activity.Batch batch;
    private int index;
    private long given;
    private long last;

    Events(LongFunction<Activity.Batch> below) {
      this.below = below;
      this.batch = below.apply(before);
    }

    boolean remain() {
      while (index == batch.events().size() && batch.more()) {
        batch = below.apply(batch.position());
        index = 0;
      }
      return index < batch.events().size();
    }

    @Override
    public boolean hasNext() {
      return (maxResults == 0 || given < maxResults) && remain();
    }

    @Override
    public Event next() {
      if (!hasNext()) {
        throw new NoSuchElementException();
      }
      Event event = batch.events().get(index++);
      given++;
      last = event.position();
      return event;
    }
  }
}
