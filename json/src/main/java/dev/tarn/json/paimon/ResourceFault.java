package dev.tarn.json.paimon;

import dev.tarn.api.error.InvalidArgumentException;
import java.util.Locale;

/**
 * The part of an object that is missing or in the way, such as a column or a tag. It travels as the
 * cause of a refusal, since Paimon's clients choose their exception by it and other clients need
 * only the message.
 */
public final class ResourceFault extends RuntimeException {
  private static final long serialVersionUID = 1;

  private final Resource resource;
  private final String name;
  private final boolean missing;

  /** Paimon's names for the parts of objects. */
  public enum Resource {
    COLUMN,
    SNAPSHOT,
    SCHEMA,
    PARTITION,
    BRANCH,
    TAG,
    DIALECT,
    DEFINITION;

    public InvalidArgumentException missing(Object name) {
      return refusal(name, true, "does not exist");
    }

    public InvalidArgumentException taken(Object name) {
      return refusal(name, false, "already exists");
    }

    private InvalidArgumentException refusal(Object name, boolean missing, String problem) {
      return new InvalidArgumentException(
          "The %s '%s' %s.".formatted(name().toLowerCase(Locale.ROOT), name, problem),
          new ResourceFault(this, name.toString(), missing));
    }
  }

  private ResourceFault(Resource resource, String name, boolean missing) {
    super(resource + " " + name, null, false, false);
    this.resource = resource;
    this.name = name;
    this.missing = missing;
  }

  public Resource resource() {
    return resource;
  }

  public String name() {
    return name;
  }

  public boolean missing() {
    return missing;
  }
}
