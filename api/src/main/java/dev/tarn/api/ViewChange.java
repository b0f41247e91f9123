package dev.tarn.api;

import static java.util.Objects.requireNonNull;

import dev.tarn.api.view.Query;
import org.jspecify.annotations.Nullable;

/** A change to a view. A list of changes applies in order, whole or not at all. */
public sealed interface ViewChange permits Change, Move, ViewChange.ReplaceView {
  /** Makes {@code query} the view's next version, and sets its comment. Properties stay. */
  record ReplaceView(Query query, @Nullable String comment) implements ViewChange {
    public ReplaceView {
      requireNonNull(query, "query");
    }
  }
}
