package dev.tarn.api.policy;

import static java.util.Objects.requireNonNull;

import dev.tarn.api.ObjectKind;
import dev.tarn.api.error.InvalidArgumentException;
import java.util.List;
import java.util.Locale;

/**
 * Rules that Tarn keeps for other programs, and does not act on.
 *
 * @param rules a JSON object
 */
public record CustomPolicy(String type, List<ObjectKind> objectKinds, String rules)
    implements PolicyContent {
  public CustomPolicy {
    objectKinds = objectKinds.stream().distinct().toList();
    requireNonNull(rules, "rules");
    if (!type.matches("[\\w.-]{1,128}") || type.toLowerCase(Locale.ROOT).startsWith(BUILT_IN)) {
      throw new InvalidArgumentException(
          "'%s' is no type of policy. Tarn's own are %s and %s. A custom one is a word that does not start with %s."
              .formatted(type, MaintenancePolicy.TYPE, IcebergCompaction.TYPE, BUILT_IN));
    }
  }
}
