package dev.tarn.core.objects;

import dev.tarn.core.store.Store;
import java.time.Clock;
import java.util.function.Function;

/** The store as one caller reads and writes it. */
public record Workspace(Store store, Clock clock, Caller caller) {
  /** The committed objects. */
  public Tree tree() {
    return new Tree(store);
  }

  /** Runs {@code work} as {@link Store#write} does. */
  public <T> T edit(Function<Edit, T> work) {
    return store.write(transaction -> work.apply(new Edit(transaction, caller, clock)));
  }

  public Workspace as(Caller other) {
    return new Workspace(store, clock, other);
  }
}
