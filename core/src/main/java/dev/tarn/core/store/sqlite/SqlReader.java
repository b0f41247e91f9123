package dev.tarn.core.store.sqlite;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import dev.tarn.api.Audit;
import dev.tarn.api.Name;
import dev.tarn.api.ObjectKind;
import dev.tarn.api.error.InvalidArgumentException;
import dev.tarn.api.error.StorageException;
import dev.tarn.core.storage.Location;
import dev.tarn.core.store.Body;
import dev.tarn.core.store.Entry;
import dev.tarn.core.store.LoggedChange;
import dev.tarn.core.store.Slot;
import dev.tarn.core.store.StoreReader;
import dev.tarn.json.Json;
import dev.tarn.json.ModelJson;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The store's queries. A subclass says which connection runs them. */
abstract class SqlReader implements StoreReader {
  private static final String SELECT =
      "SELECT id, parent, name, version, state, since, created_by, created_at, updated_by, updated_at, body FROM objects WHERE ";

  /** SQLite uses a partial index only for a query that repeats its condition word for word. */
  private static final String NAMED = "state IN ('RESERVED', 'LIVE')";

  /** The plus keeps SQLite from choosing the index on state, and sorting all children. */
  private static final String LISTED =
      "parent = ? AND kind = ? AND name > ? AND " + NAMED + " AND +state = 'LIVE'";

  abstract <T> List<T> query(String sql, SqlConnection.RowMapper<T> mapper, Object... parameters);

  @Override
  public Optional<Entry> find(Slot slot) {
    return select(
            "parent = ? AND name_group = ? AND name = ? AND " + NAMED,
            slot.parent(),
            slot.group(),
            slot.name())
        .stream()
        .findFirst();
  }

  @Override
  public Optional<Entry> get(UUID id) {
    return select("id = ?", id).stream().findFirst();
  }

  @Override
  public List<Entry> list(UUID parent, ObjectKind kind, String after, int limit) {
    return select(LISTED + " ORDER BY name LIMIT ?", parent, kind, after, limit);
  }

  @Override
  public List<String> names(
      UUID parent, ObjectKind kind, @Nullable String variant, String after, int limit) {
    return query(
        "SELECT name FROM objects WHERE "
            + LISTED
            + " AND (? OR variant = ?) ORDER BY name LIMIT ?",
        row -> row.getString("name"),
        parent,
        kind,
        after,
        variant == null ? 1 : 0,
        requireNonNullElse(variant, ""),
        limit);
  }

  @Override
  public List<Entry> children(
      UUID parent, Set<ObjectKind> kinds, Set<Entry.State> states, int limit) {
    return select(
        "parent = ? AND state IN (%s) AND +kind IN (%s) LIMIT ?"
            .formatted(literals(states), literals(kinds)),
        parent,
        limit);
  }

  @Override
  public List<String> namesConcerning(
      UUID parent, ObjectKind kind, @Nullable String creator, Set<UUID> targets) {
    List<String> names = new ArrayList<>();
    if (creator != null) {
      names.addAll(
          query(
              "SELECT name FROM objects WHERE " + LISTED + " AND created_by = ?",
              row -> row.getString(1),
              parent,
              kind,
              "",
              creator));
    }
    for (UUID target : targets) {
      names.addAll(
          query(
              """
          SELECT o.name FROM links l CROSS JOIN objects child ON child.id = l.object CROSS JOIN objects o ON o.id = child.parent
          WHERE l.target = ? AND o.parent = ? AND o.kind = ? AND o.state = 'LIVE'
          """,
              row -> row.getString(1),
              target,
              parent,
              kind));
    }
    return names;
  }

  @Override
  public List<Entry> referring(UUID target) {
    return select("id IN (SELECT object FROM links WHERE target = ?)", target);
  }

  @Override
  public List<Entry> inState(Entry.State state) {
    return select("state = ? AND state <> 'LIVE' ORDER BY since", state);
  }

  @Override
  public List<Entry> overlapping(Location location) {
    String key = location.key();
    // Keys end in a slash, and '0' is the character after it.
    String pastInside = key.substring(0, key.length() - 1) + '0';
    return select(
        """
        id IN (SELECT object FROM locations WHERE location > ? AND location < ?
               UNION ALL SELECT object FROM locations WHERE location IN (SELECT value FROM json_each(?)))
        """,
        key,
        pastInside,
        encode(location.enclosingKeys()));
  }

  @Override
  public List<LoggedChange.Positioned> changes(long after, int limit) {
    return query(
        "SELECT position, at, caller, protocol, action, object, name, body FROM changes WHERE position > ? ORDER BY position LIMIT ?",
        SqlReader::change,
        after,
        limit);
  }

  static String encode(Object value) {
    return new String(Json.bytes(ModelJson.write(value)), UTF_8);
  }

  private static String literals(Set<? extends Enum<?>> constants) {
    return constants.stream()
        .map(constant -> "'" + constant.name() + "'")
        .sorted()
        .collect(Collectors.joining(", "));
  }

  private List<Entry> select(String condition, Object... parameters) {
    return query(SELECT + condition, SqlReader::entry, parameters);
  }

  private static Entry entry(ResultSet row) throws SQLException {
    return new Entry(
        UUID.fromString(row.getString("id")),
        UUID.fromString(row.getString("parent")),
        row.getString("name"),
        row.getLong("version"),
        Entry.State.valueOf(row.getString("state")),
        instant(row, "since"),
        new Audit(
            row.getString("created_by"),
            instant(row, "created_at"),
            row.getString("updated_by"),
            instant(row, "updated_at")),
        decode(row, "body", Body.class));
  }

  private static LoggedChange.Positioned change(ResultSet row) throws SQLException {
    return new LoggedChange.Positioned(
        row.getLong("position"),
        new LoggedChange(
            instant(row, "at"),
            row.getString("caller"),
            row.getString("protocol"),
            LoggedChange.Action.valueOf(row.getString("action")),
            UUID.fromString(row.getString("object")),
            decode(row, "name", Name.class),
            decode(row, "body", Body.class)));
  }

  private static Instant instant(ResultSet row, String column) throws SQLException {
    return Instant.ofEpochMilli(row.getLong(column));
  }

  private static <T> T decode(ResultSet row, String column, Class<T> type) throws SQLException {
    try {
      return ModelJson.read(Json.parse(row.getBytes(column), "It"), type);
    } catch (InvalidArgumentException e) {
      throw new StorageException(
          "The store holds a damaged record for '%s': %s"
              .formatted(row.getString("name"), e.getMessage()),
          e);
    }
  }
}
