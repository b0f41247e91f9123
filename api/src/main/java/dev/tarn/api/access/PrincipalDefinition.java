package dev.tarn.api.access;

import dev.tarn.api.PropertyMaps;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A user, a group or a role to create. */
public record PrincipalDefinition(@Nullable String comment, Map<String, String> properties) {
  /** With nothing said about it. */
  public static final PrincipalDefinition EMPTY = new PrincipalDefinition(null, Map.of());

  /** The property that holds a user's full name. */
  public static final String DISPLAY_NAME = "display-name";

  /** The property that holds a user's id at an identity provider. */
  public static final String EXTERNAL_ID = "external-id";

  public PrincipalDefinition {
    properties = PropertyMaps.copyOf(properties);
  }
}
