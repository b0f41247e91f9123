package dev.tarn.core.objects;

import dev.tarn.api.ObjectKind;
import dev.tarn.core.store.Entry;
import dev.tarn.core.store.StoreReader;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.UUID;
import java.util.function.Consumer;
import java.util.function.Predicate;

/** Walks the objects that can name a folder, in any state, without holding them all in memory. */
public record Subtrees(StoreReader store) {
  private static final int BATCH = 200;

  /** Gives every such object, in batches. */
  public void forEach(Consumer<List<Entry>> action) {
    List<Entry> notLive = new ArrayList<>();
    EnumSet.complementOf(EnumSet.of(Entry.State.LIVE))
        .forEach(state -> notLive.addAll(store.inState(state)));
    Predicate<List<Entry>> visit =
        batch -> {
          action.accept(batch);
          return false;
        };
    var unused = below(Entry.ROOT, List.of(ObjectKind.METALAKE), visit);
    for (Entry entry : notLive) {
      unused = within(List.of(entry), visit);
    }
  }

  /** Whether an object, or a live one anywhere under it, passes a test. */
  public boolean anyWithin(Entry root, Predicate<Entry> test) {
    return within(List.of(root), batch -> batch.stream().anyMatch(test));
  }

  private boolean within(List<Entry> batch, Predicate<List<Entry>> stop) {
    return stop.test(batch)
        || batch.stream().anyMatch(entry -> below(entry.id(), kindsIn(entry.kind()), stop));
  }

  private boolean below(UUID parent, List<ObjectKind> kinds, Predicate<List<Entry>> stop) {
    for (ObjectKind kind : kinds) {
      for (List<Entry> batch = store.list(parent, kind, "", BATCH);
          !batch.isEmpty();
          batch = store.list(parent, kind, batch.get(batch.size() - 1).name(), BATCH)) {
        if (within(batch, stop)) {
          return true;
        }
      }
    }
    return false;
  }

  private static List<ObjectKind> kindsIn(ObjectKind kind) {
    return switch (kind) {
      case METALAKE -> List.of(ObjectKind.EXTERNAL_LOCATION, ObjectKind.CATALOG);
      case CATALOG -> List.of(ObjectKind.SCHEMA);
      case SCHEMA ->
          List.of(
              ObjectKind.TABLE,
              ObjectKind.VIEW,
              ObjectKind.FILESET,
              ObjectKind.MODEL,
              ObjectKind.SCHEMA);
      case MODEL -> List.of(ObjectKind.MODEL_VERSION);
      case TABLE,
          VIEW,
          TOPIC,
          PARTITION,
          COLUMN,
          FILESET,
          FUNCTION,
          MODEL_VERSION,
          CREDENTIAL,
          EXTERNAL_LOCATION,
          TAG,
          POLICY,
          TAGGING,
          BINDING,
          STATISTICS,
          JOB,
          USER,
          GROUP,
          ROLE,
          TOKEN,
          GRANT,
          STORE ->
          List.of();
    };
  }
}
