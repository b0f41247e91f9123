package dev.tarn.core.store;

import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * What one thread's answer rests on, so that it can be given again for as long as none of that has
 * changed. Whatever reads state that can change adds a condition here, or says that it cannot tell.
 */
public final class Evidence {
  /** Conditions are checked on the event loop, and some cost a stat. */
  private static final int MAX_CONDITIONS = 256;

  private static final ThreadLocal<@Nullable Evidence> GATHERING = new ThreadLocal<>();

  private final Map<Object, BooleanSupplier> conditions = new LinkedHashMap<>();
  private boolean spoiled;

  private Evidence() {}

  /**
   * Some work's result.
   *
   * @param stillTrue whether the work would give the same again, which never blocks; null if that
   *     cannot be told
   */
  public record Backed<T>(T result, @Nullable BooleanSupplier stillTrue) {}

  public static <T> Backed<T> gather(Supplier<T> work) {
    Evidence evidence = new Evidence();
    GATHERING.set(evidence);
    try {
      T result = work.get();
      return new Backed<>(
          result,
          evidence.spoiled
              ? null
              : all(evidence.conditions.values().toArray(BooleanSupplier[]::new)));
    } finally {
      GATHERING.remove();
    }
  }

  /**
   * Adds a condition, unless its subject has one. It is made only if evidence is being gathered.
   *
   * @param condition gives nothing if there is no quick way to tell
   */
  public static void require(Object subject, Supplier<Optional<BooleanSupplier>> condition) {
    Evidence evidence = GATHERING.get();
    if (evidence != null && !evidence.spoiled && !evidence.conditions.containsKey(subject)) {
      condition
          .get()
          .filter(made -> evidence.conditions.size() < MAX_CONDITIONS)
          .ifPresentOrElse(made -> evidence.conditions.put(subject, made), Evidence::spoil);
    }
  }

  /** Whether this thread's answer rests on a subject already. */
  static boolean restsOn(Object subject) {
    Evidence evidence = GATHERING.get();
    return evidence != null && evidence.conditions.containsKey(subject);
  }

  /** Says that the answer holds only until a moment. */
  public static void until(Instant end) {
    long millis = end.toEpochMilli();
    require(end, () -> Optional.of(() -> System.currentTimeMillis() < millis));
  }

  /** Says that the answer rests on something that may change unseen. */
  public static void spoil() {
    Evidence evidence = GATHERING.get();
    if (evidence != null) {
      evidence.spoiled = true;
    }
  }

  private static BooleanSupplier all(BooleanSupplier[] conditions) {
    return () -> {
      for (BooleanSupplier condition : conditions) {
        if (!condition.getAsBoolean()) {
          return false;
        }
      }
      return true;
    };
  }
}
