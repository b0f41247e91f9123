package dev.tarn.api.view;

import dev.tarn.api.Members;
import dev.tarn.api.Name;
import dev.tarn.api.ViewChange;
import java.util.List;

/**
 * Operations on views, which share a schema's names with its tables. A query with no default schema
 * gets the view's own.
 */
public interface Views extends Members<ViewDefinition, ViewInfo, ViewChange> {
  /** The versions that are still kept, oldest first. */
  List<ViewVersion> versions(Name name);
}
