package dev.tarn.core.definitions;

import dev.tarn.api.Change;
import dev.tarn.api.PropertyMaps;
import dev.tarn.api.error.InvalidArgumentException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The name, comment and properties that every object has, and that a {@link Change} edits. */
public record Description(String name, @Nullable String comment, Map<String, String> properties) {
  /** Gravitino shows whether a metalake or catalog is in use as this property. */
  private static final String IN_USE = "in-use";

  public Description {
    properties = PropertyMaps.copyOf(properties);
    Limits.check(comment, properties);
  }

  public Description apply(List<? extends Change> changes) {
    String newName = name;
    String newComment = comment;
    Map<String, String> newProperties = new HashMap<>(properties);
    for (Change change : changes) {
      if (change instanceof Change.Rename rename) {
        newName = rename.newName();
      } else if (change instanceof Change.UpdateComment update) {
        newComment = update.comment();
      } else if (change instanceof Change.SetProperty set) {
        newProperties.put(set.property(), set.value());
      } else if (change instanceof Change.RemoveProperty remove) {
        newProperties.remove(remove.property());
      } else {
        newProperties = new HashMap<>(((Change.ReplaceProperties) change).properties());
      }
    }
    return new Description(newName, newComment, newProperties);
  }

  /** The changes of a list that any kind of object takes. */
  public static List<Change> common(List<?> changes) {
    return changes.stream().filter(Change.class::isInstance).map(Change.class::cast).toList();
  }

  /** Returns this, unless a property poses as the switch that enables and disables. */
  public Description withoutInUse() {
    if (properties.containsKey(IN_USE)) {
      throw new InvalidArgumentException(
          "The property '" + IN_USE + "' is reserved. Enable or disable the object instead.");
    }
    return this;
  }
}
