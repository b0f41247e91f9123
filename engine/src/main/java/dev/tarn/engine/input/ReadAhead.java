package dev.tarn.engine.input;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.NoSuchElementException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.Executor;
import java.util.concurrent.Executors;
import java.util.function.Supplier;
import java.util.function.ToLongFunction;
import org.jspecify.annotations.Nullable;

/**
 * Takes items from a source on another thread, one batch ahead of its caller. The source is used by
 * one thread at a time, and its failure reaches the caller after all the items before it.
 */
public final class ReadAhead<T> implements Iterator<T> {
  /** Large enough that handing a batch over costs nothing, and small enough for a core's cache. */
  private static final long BATCH_BYTES = 256 << 10;

  private static final Executor THREADS =
      Executors.newCachedThreadPool(
          task -> {
            Thread thread = new Thread(task, "tarn-read-ahead");
            thread.setDaemon(true);
            return thread;
          });

  private final Supplier<@Nullable T> source;
  private final ToLongFunction<T> bytes;
  private @Nullable Batch<T> current;
  private @Nullable CompletableFuture<Batch<T>> upcoming;

  private record Batch<T>(Iterator<T> items, boolean last, @Nullable RuntimeException failure) {}

  /**
   * Reads nothing yet.
   *
   * @param source gives null at its end
   * @param bytes about how much memory an item takes
   */
  public ReadAhead(Supplier<@Nullable T> source, ToLongFunction<T> bytes) {
    this.source = source;
    this.bytes = bytes;
  }

  @Override
  public boolean hasNext() {
    Batch<T> batch = current;
    while (batch == null || (!batch.items.hasNext() && !batch.last)) {
      // The first batch is read here, so a small source takes no thread.
      batch = upcoming == null ? fill() : await(upcoming);
      current = batch;
      upcoming = batch.last ? null : CompletableFuture.supplyAsync(this::fill, THREADS);
    }
    if (!batch.items.hasNext() && batch.failure != null) {
      throw batch.failure;
    }
    return batch.items.hasNext();
  }

  @Override
  public T next() {
    if (!hasNext()) {
      throw new NoSuchElementException();
    }
    return requireNonNull(current).items.next();
  }

  /** Returns once the source is not in use, which it stays until more is asked for. */
  public void awaitIdle() {
    if (upcoming != null) {
      upcoming.handle((batch, failure) -> true).join();
    }
  }

  private Batch<T> fill() {
    List<T> items = new ArrayList<>();
    try {
      for (long size = 0; size < BATCH_BYTES; ) {
        T item = source.get();
        if (item == null) {
          return new Batch<>(items.iterator(), true, null);
        }
        items.add(item);
        size += bytes.applyAsLong(item);
      }
      return new Batch<>(items.iterator(), false, null);
    } catch (RuntimeException e) {
      return new Batch<>(items.iterator(), true, e);
    }
  }

  private Batch<T> await(CompletableFuture<Batch<T>> batch) {
    try {
      return batch.join();
    } catch (CompletionException e) {
      if (e.getCause() instanceof Error error) {
        throw error;
      }
      throw e;
    }
  }
}
