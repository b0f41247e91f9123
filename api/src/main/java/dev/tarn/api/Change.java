package dev.tarn.api;

import static java.util.Objects.requireNonNull;

import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A change that any kind of object takes. A list of changes applies in order, whole or not at all.
 */
public sealed interface Change
    extends TableChange,
        ViewChange,
        FunctionChange,
        VersionChange,
        PrincipalChange,
        CredentialChange,
        LocationChange,
        PolicyChange {
  static Change rename(String newName) {
    return new Rename(newName);
  }

  static Change updateComment(@Nullable String comment) {
    return new UpdateComment(comment);
  }

  static Change setProperty(String property, String value) {
    return new SetProperty(property, value);
  }

  static Change removeProperty(String property) {
    return new RemoveProperty(property);
  }

  static Change replaceProperties(Map<String, String> properties) {
    return new ReplaceProperties(properties);
  }

  /** Gives the object another name under the same parent. */
  record Rename(String newName) implements Change {
    public Rename {
      requireNonNull(newName, "newName");
    }
  }

  /** Sets the comment, or removes it if null. */
  record UpdateComment(@Nullable String comment) implements Change {}

  /** Adds or overwrites one property. */
  record SetProperty(String property, String value) implements Change {
    public SetProperty {
      requireNonNull(property, "property");
      requireNonNull(value, "value");
    }
  }

  /** Removes one property, if it is there. */
  record RemoveProperty(String property) implements Change {
    public RemoveProperty {
      requireNonNull(property, "property");
    }
  }

  /** Replaces all properties but the secrets, which a caller cannot read and so cannot repeat. */
  record ReplaceProperties(Map<String, String> properties) implements Change {
    public ReplaceProperties {
      properties = PropertyMaps.copyOf(properties);
    }
  }
}
