package dev.tarn.api.view;

import dev.tarn.api.Name;
import dev.tarn.api.Page;
import dev.tarn.api.PageRequest;
import dev.tarn.api.ViewChange;
import java.util.List;

/** Operations on views, which share a schema's names with its tables. */
public interface Views {
  /** Creates a view. A query with no default schema gets the view's own. */
  ViewInfo create(Name name, ViewDefinition definition);

  ViewInfo load(Name name);

  /** The versions that are still kept, oldest first. */
  List<ViewVersion> versions(Name name);

  Page<ViewInfo> list(Name schema, PageRequest page);

  /** Like {@link #list}, but only each view's own name, which costs far less. */
  Page<String> names(Name schema, PageRequest page);

  /** Changes a view. A new query with no default schema gets the view's own, too. */
  ViewInfo alter(Name name, List<? extends ViewChange> changes);

  void drop(Name name);
}
