package dev.tarn.providers.hive;

import static java.util.Objects.requireNonNullElse;

import dev.tarn.api.error.InvalidArgumentException;
import dev.tarn.core.source.Found;
import dev.tarn.storage.Location;
import java.time.Instant;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import org.apache.hadoop.hive.metastore.api.Table;
import org.jspecify.annotations.Nullable;

/** What the parameters and times of a metastore's tables and views mean. */
final class Parameters {
  static final String CHANGED_AT = "transient_lastDdlTime";
  static final String TABLE_TYPE = "table_type";

  private Parameters() {}

  static Map<String, String> of(Table table) {
    return copy(table.getParameters());
  }

  /** Thrift leaves out a map that is empty, and some writers store nulls. */
  static Map<String, String> copy(@Nullable Map<String, String> parameters) {
    Map<String, String> copy = new TreeMap<>(requireNonNullElse(parameters, Map.of()));
    copy.values().removeIf(Objects::isNull);
    return copy;
  }

  static boolean isView(Table table) {
    return "VIRTUAL_VIEW".equals(table.getTableType());
  }

  static <D> Found<D> found(Table table, D definition) {
    String changed = of(table).getOrDefault(CHANGED_AT, "");
    return Found.of(
            definition,
            table.getOwner(),
            table.getCreateTime() > 0 ? Instant.ofEpochSecond(table.getCreateTime()) : null,
            changed.matches("\\d{1,10}") ? Instant.ofEpochSecond(Long.parseLong(changed)) : null)
        // A metastore tells no id. Many tables are made in one second, but few under one name.
        .withId(
            "%s.%s@%s".formatted(table.getDbName(), table.getTableName(), table.getCreateTime()));
  }

  /** A location as Tarn spells it, or as it is if its scheme is not one of Tarn's. */
  static @Nullable String location(@Nullable String stored) {
    try {
      return stored == null || stored.isEmpty() ? null : Location.parseLiteral(stored).toString();
    } catch (InvalidArgumentException e) {
      return stored;
    }
  }

  /** A caller's location as Hadoop spells it. A bare path is on the metastore's file system. */
  static @Nullable String stored(@Nullable String location) {
    return location != null && location.startsWith("file:")
        ? Location.parse(location).toLiteral()
        : location;
  }
}
