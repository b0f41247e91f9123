package dev.tarn.core.hive;

import dev.tarn.api.Audit;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Who owns a metastore's table or view, and when it was made and read. A native object keeps this
 * among its properties, where the owner is only a name for Hive's clients and gives no rights.
 *
 * @param ownerType {@code USER}, {@code ROLE} or {@code GROUP}; null is {@code USER}
 * @param createTime in seconds since the epoch, like the next; 0 if it is not known
 */
public record HiveOrigin(
    @Nullable String owner,
    @Nullable String ownerType,
    int createTime,
    int lastAccessTime,
    int retention) {
  public static final HiveOrigin NONE = new HiveOrigin(null, null, 0, 0, 0);

  private static final String OWNER = "hive-owner";
  private static final String OWNER_TYPE = "hive-owner-type";
  private static final String CREATED = "hive-create-time";
  private static final String ACCESSED = "hive-access-time";
  private static final String RETENTION = "hive-retention";
  static final Set<String> KEYS = Set.of(OWNER, OWNER_TYPE, CREATED, ACCESSED, RETENTION);

  /** Of an object that a federated catalog has described. */
  public static HiveOrigin of(Audit audit) {
    return new HiveOrigin(audit.createdBy(), null, (int) audit.createdAt().getEpochSecond(), 0, 0);
  }

  static HiveOrigin in(Map<String, String> properties, HiveOrigin otherwise) {
    return new HiveOrigin(
        properties.containsKey(OWNER) ? properties.get(OWNER) : otherwise.owner,
        properties.get(OWNER_TYPE),
        number(properties, CREATED, otherwise.createTime),
        number(properties, ACCESSED, 0),
        number(properties, RETENTION, 0));
  }

  /** Some properties, and this among them. */
  public Map<String, String> addedTo(Map<String, String> properties) {
    Map<String, String> all = new HashMap<>(properties);
    all.compute(OWNER, (key, old) -> owner);
    all.compute(OWNER_TYPE, (key, old) -> "USER".equals(ownerType) ? null : ownerType);
    Map.of(CREATED, createTime, ACCESSED, lastAccessTime, RETENTION, retention)
        .forEach(
            (key, value) -> all.compute(key, (same, old) -> value == 0 ? null : value.toString()));
    return all;
  }

  private static int number(Map<String, String> properties, String key, int otherwise) {
    String text = properties.getOrDefault(key, "");
    return text.matches("-?\\d{1,10}") ? (int) Long.parseLong(text) : otherwise;
  }
}
