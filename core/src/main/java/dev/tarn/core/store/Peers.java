package dev.tarn.core.store;

import java.util.Collection;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.function.Consumer;
import java.util.function.IntSupplier;
import java.util.function.Supplier;

/** The other processes that use a store. */
public interface Peers {
  /** For a store that one process owns. */
  Peers NONE =
      new Peers() {
        private final CompletableFuture<Void> done = CompletableFuture.completedFuture(null);

        @Override
        public boolean exist() {
          return false;
        }

        @Override
        public CompletableFuture<Void> catchUp() {
          return done;
        }

        @Override
        public void onChange(Consumer<Object> key, Runnable anything) {}

        @Override
        public void showKey(IntSupplier fingerprint) {}

        @Override
        public List<String> showingAnotherKey(int fingerprint) {
          return List.of();
        }

        @Override
        public <T> T excluded(Collection<String> keys, Supplier<T> work) {
          return work.get();
        }
      };

  /** Whether there may be any. */
  boolean exist();

  /** Completes once the listener has heard of all that any of them committed before this call. */
  CompletableFuture<Void> catchUp();

  /**
   * Sets the listener.
   *
   * @param key gets each {@link Slot} and each id that was touched
   * @param anything runs if it is not known which were
   */
  void onChange(Consumer<Object> key, Runnable anything);

  /**
   * Runs work while none of them holds any of these keys. If the store goes away meanwhile, the
   * keys are no longer held.
   */
  <T> T excluded(Collection<String> keys, Supplier<T> work);

  /** Lets the others see this process's newest secret key, within a second of each change. */
  void showKey(IntSupplier fingerprint);

  /** The addresses of the running processes whose newest secret key is not this one. */
  List<String> showingAnotherKey(int fingerprint);

  /** Waits for {@link #catchUp}. */
  default void await() {
    try {
      catchUp().join();
    } catch (CompletionException e) {
      throw e.getCause() instanceof RuntimeException failure ? failure : e;
    }
  }
}
