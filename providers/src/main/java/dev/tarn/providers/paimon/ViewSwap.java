package dev.tarn.providers.paimon;

import dev.tarn.api.Name;
import dev.tarn.api.ObjectKind;
import dev.tarn.api.error.OutcomeUnknownException;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import org.apache.paimon.view.View;

/**
 * Replaces a view in a REST catalog, whose protocol cannot. The new view is made beside the old
 * one, and two renames exchange them. Between those the name is free and both spare names are
 * taken, so whoever finds that gives the old view its name back.
 */
record ViewSwap(Backend backend) {
  private static final String NEW = "__tarn_new";
  private static final String OLD = "__tarn_old";

  void replace(Name name, View view) {
    synchronized (backend) {
      discard(spare(name, OLD));
      discard(spare(name, NEW));
      backend.act(
          ObjectKind.VIEW,
          name,
          () -> backend.catalog().createView(Backend.identifier(spare(name, NEW)), view, false));
      try {
        rename(name, spare(name, OLD));
        rename(spare(name, NEW), name);
      } catch (RuntimeException e) {
        if (undo(name, e)) {
          throw e;
        }
      }
      try {
        discard(spare(name, OLD));
      } catch (RuntimeException e) {
        throw new OutcomeUnknownException(
            "%s is replaced, but its old form may be left as %s. Drop that."
                .formatted(name.display(), spare(name, OLD).display()),
            e);
      }
    }
  }

  /** The view of a name that was found free, if a replace has it or was cut short. */
  Optional<View> recover(Name name) {
    synchronized (backend) {
      if (find(spare(name, OLD)).isPresent()
          && find(spare(name, NEW)).isPresent()
          && find(name).isEmpty()) {
        rename(spare(name, OLD), name);
        discard(spare(name, NEW));
      }
      return find(name);
    }
  }

  /** A schema's views, once those that a replace has set aside have their names back. */
  List<String> recoverAll(Name schema, Supplier<List<String>> list) {
    List<String> names = list.get();
    List<String> aside =
        names.stream()
            .filter(name -> name.endsWith(OLD) && name.length() > OLD.length())
            .map(name -> name.substring(0, name.length() - OLD.length()))
            .toList();
    aside.forEach(name -> recover(schema.child(name)));
    return aside.isEmpty() ? names : list.get();
  }

  /** Puts the old view back. It is false if only the last rename's answer was lost. */
  private boolean undo(Name name, RuntimeException failure) {
    try {
      if (find(spare(name, NEW)).isEmpty() && find(spare(name, OLD)).isPresent()) {
        return false;
      }
      recover(name);
      discard(spare(name, NEW));
    } catch (RuntimeException stuck) {
      failure.addSuppressed(stuck);
    }
    return true;
  }

  private Optional<View> find(Name name) {
    return backend.find(
        ObjectKind.VIEW, name, () -> backend.catalog().getView(Backend.identifier(name)));
  }

  private void rename(Name from, Name to) {
    backend.act(
        ObjectKind.VIEW,
        to,
        () ->
            backend.catalog().renameView(Backend.identifier(from), Backend.identifier(to), false));
  }

  private void discard(Name name) {
    backend.act(
        ObjectKind.VIEW, name, () -> backend.catalog().dropView(Backend.identifier(name), true));
  }

  private static Name spare(Name name, String suffix) {
    return name.parent().child(name.last() + suffix);
  }
}
