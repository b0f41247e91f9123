package dev.tarn.api;

import static java.util.Objects.requireNonNull;

import dev.tarn.api.type.Column;
import dev.tarn.api.view.Query;
import dev.tarn.api.view.Representation;
import dev.tarn.api.view.ViewInfo;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A change to a view. A list of changes applies in order, whole or not at all. */
public sealed interface ViewChange
    permits Change,
        Move,
        ViewChange.ReplaceView,
        ViewChange.SetRepresentation,
        ViewChange.RemoveRepresentation {
  static ViewChange rename(String newName) {
    return Change.rename(newName);
  }

  static ViewChange setProperty(String property, String value) {
    return Change.setProperty(property, value);
  }

  static ViewChange removeProperty(String property) {
    return Change.removeProperty(property);
  }

  /** Replaces all of a view but its name and its properties. */
  static ViewChange replaceView(
      List<Column> columns,
      List<Representation> representations,
      @Nullable String defaultCatalog,
      @Nullable String defaultSchema,
      @Nullable String comment) {
    return new ReplaceView(
        Query.of(columns, representations, defaultCatalog, defaultSchema), comment);
  }

  /**
   * The changes that give a view another query. Where only its SQL differs they name just those
   * dialects, and so undo nothing that someone else changes meanwhile.
   */
  static List<ViewChange> towards(ViewInfo view, Query wanted) {
    List<ViewChange> changes = new ArrayList<>();
    Query query = view.query();
    for (Representation sql : wanted.representations()) {
      if (!query.representations().contains(sql)) {
        changes.add(new SetRepresentation(sql));
        query = query.with(sql);
      }
    }
    for (Representation sql : view.query().representations()) {
      if (wanted.in(sql.dialect()).isEmpty()) {
        changes.add(new RemoveRepresentation(sql.dialect()));
        query = query.without(sql.dialect());
      }
    }
    return query.equals(wanted) ? changes : List.of(new ReplaceView(wanted, view.comment()));
  }

  /** Makes {@code query} the view's next version, and sets its comment. Properties stay. */
  record ReplaceView(Query query, @Nullable String comment) implements ViewChange {
    public ReplaceView {
      requireNonNull(query, "query");
    }
  }

  /** Adds the SQL of one dialect, or replaces it. */
  record SetRepresentation(Representation representation) implements ViewChange {
    public SetRepresentation {
      requireNonNull(representation, "representation");
    }
  }

  /** Removes the SQL of one dialect, if the view has it. The last one cannot go. */
  record RemoveRepresentation(String dialect) implements ViewChange {
    public RemoveRepresentation {
      requireNonNull(dialect, "dialect");
    }
  }
}
