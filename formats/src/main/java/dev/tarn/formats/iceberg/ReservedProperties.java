package dev.tarn.formats.iceberg;

import dev.tarn.api.error.InvalidArgumentException;
import dev.tarn.core.format.ScanPlanningMode;
import java.util.Map;
import java.util.Objects;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableProperties;

/** The names under which Iceberg reports a table's own state. Its library drops them silently. */
final class ReservedProperties {
  private ReservedProperties() {}

  /** Refuses to set one, except the format's version. One that a table has already may stay. */
  static void refuse(Map<String, String> wanted, Map<String, String> current) {
    ScanPlanningMode.check(wanted, current);
    wanted.forEach(
        (name, value) -> {
          if (TableProperties.RESERVED_PROPERTIES.contains(name)
              && !name.equals(TableProperties.FORMAT_VERSION)
              && !Objects.equals(value, current.get(name))) {
            throw new InvalidArgumentException(
                "The property '%s' is reserved by Iceberg, and cannot be set. Leave it out, or choose another name."
                    .formatted(name));
          }
        });
  }

  /** For metadata that updates have made, where a property cannot change the version either. */
  static void refuseIn(TableMetadata next, Map<String, String> current) {
    refuse(next.properties(), current);
    String version = next.properties().get(TableProperties.FORMAT_VERSION);
    if (version != null
        && !version.equals(current.get(TableProperties.FORMAT_VERSION))
        && !version.equals(Integer.toString(next.formatVersion()))) {
      throw new InvalidArgumentException(
          "The property 'format-version' is reserved by Iceberg. Send the update upgrade-format-version.");
    }
  }
}
