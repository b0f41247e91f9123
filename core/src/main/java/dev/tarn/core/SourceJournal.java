package dev.tarn.core;

import dev.tarn.api.Name;
import dev.tarn.api.ObjectInfo;
import dev.tarn.api.ObjectKind;
import dev.tarn.api.activity.Difference;
import dev.tarn.api.activity.Event;
import dev.tarn.api.error.StorageException;
import dev.tarn.api.error.TarnException;
import dev.tarn.api.error.UnsupportedException;
import dev.tarn.core.store.ChangeWatch;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Logs what is done to a source's objects through Tarn. The source has the change first, and keeps
 * it whether or not it is logged.
 */
record SourceJournal(Router router) {
  private static final Logger LOG = LoggerFactory.getLogger(SourceJournal.class);

  <I extends ObjectInfo> I created(ObjectKind kind, I object) {
    record(Event.Action.CREATE, kind, object.name(), () -> Facts.none().until(Facts.of(object)));
    return object;
  }

  /** Runs a change. The object is loaded first, to tell what became different. */
  <I extends ObjectInfo> I altering(
      ObjectKind kind, Name name, Supplier<I> load, Supplier<I> alter) {
    if (!router.isFederated(name)) {
      return alter.get();
    }
    Optional<I> before = ifReadable(load);
    I after = alter.get();
    record(
        Event.Action.ALTER,
        kind,
        after.name(),
        () ->
            before
                .map(
                    old ->
                        Facts.of(old)
                            .add("name", old.name().display())
                            .until(Facts.of(after).add("name", after.name().display())))
                .orElse(List.of()));
    return after;
  }

  void record(Event.Action action, ObjectKind kind, Name name) {
    record(action, kind, name, List::of);
  }

  private void record(
      Event.Action action, ObjectKind kind, Name name, Supplier<List<Difference>> differences) {
    ChangeWatch.changed();
    try {
      if (router.isFederated(name)) {
        Site site = Site.in(router.workspace().tree().catalog(name.prefix(2)), kind, name);
        List<Difference> found = differences.get();
        router
            .workspace()
            .edit(
                edit -> {
                  edit.journal().federated(action, site, found);
                  return site;
                });
      }
    } catch (TarnException e) {
      LOG.warn("A change to {} is not in the change log: {}", name, e.getMessage());
    }
  }

  /** A table whose files are lost can still be renamed. */
  private static <I> Optional<I> ifReadable(Supplier<I> load) {
    try {
      return Optional.of(load.get());
    } catch (StorageException | UnsupportedException e) {
      return Optional.empty();
    }
  }
}
