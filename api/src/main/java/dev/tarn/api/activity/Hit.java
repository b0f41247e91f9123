package dev.tarn.api.activity;

import dev.tarn.api.ObjectRef;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * An object that a search found.
 *
 * @param matches where the words are, if not all in its name, such as {@code column email} or
 *     {@code tag pii}
 */
public record Hit(ObjectRef object, @Nullable String comment, List<String> matches) {
  public Hit {
    matches = List.copyOf(matches);
  }
}
