package dev.tarn.core.store.sql;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toSet;

import dev.tarn.api.Audit;
import dev.tarn.api.ObjectKind;
import dev.tarn.api.activity.Event;
import dev.tarn.core.store.Entry;
import dev.tarn.core.store.LoggedChange;
import dev.tarn.core.store.Subjects;
import dev.tarn.core.store.body.TokenBody;
import java.time.Instant;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Stream;

/**
 * Gives ids to the creators and the bearers that the first format knew only by name. A name means
 * the user who had it at the time, and nobody if that cannot be told.
 */
final class IdentityMigration {
  private static final Instant NEVER = Instant.ofEpochMilli(Long.MAX_VALUE);

  private final SqlTransaction store;

  /** By name, and for each in the order in which they ended. */
  private final Map<String, List<Life>> lives;

  private final Map<UUID, UUID> metalakes = new HashMap<>();

  /** The time in which one user had a name. */
  private record Life(UUID metalake, String name, UUID user, Instant from, Instant until) {}

  private record Maker(UUID parent, String name) {}

  private IdentityMigration(SqlTransaction store) {
    this.store = store;
    this.lives =
        Stream.concat(storedUsers(), purgedUsers())
            .sorted(Comparator.comparing(Life::until))
            .collect(groupingBy(Life::name));
  }

  static void run(SqlTransaction store) {
    IdentityMigration migration = new IdentityMigration(store);
    List<Entry> tokens = store.all(ObjectKind.TOKEN);
    Set<String> ownNames = new HashSet<>(Set.of(Audit.ANONYMOUS, "admin"));
    tokens.forEach(
        entry -> {
          if (entry.body() instanceof TokenBody token
              && token.administrator()
              && !token.derived()) {
            ownNames.add(token.user());
          }
        });
    store
        .query(
            "SELECT DISTINCT parent, created_by FROM objects WHERE parent <> ?",
            row -> new Maker(UUID.fromString(row.getString(1)), row.getString(2)),
            Entry.ROOT)
        .forEach(maker -> migration.credit(maker, ownNames));
    Set<UUID> unrevoked = tokens.stream().map(Entry::id).collect(toSet());
    tokens.forEach(token -> migration.bind(token, unrevoked));
  }

  /** A name that was never a user's, nor one of Tarn's own tokens', is the identity provider's. */
  private void credit(Maker maker, Set<String> ownNames) {
    List<Life> users =
        livesOf(maker.name()).stream()
            .filter(life -> life.metalake().equals(metalakeOf(maker.parent())))
            .toList();
    if (users.isEmpty() && !ownNames.contains(maker.name())) {
      credit(maker, Subjects.idOf(maker.name()), Instant.EPOCH, NEVER);
    }
    users.forEach(life -> credit(maker, life.user(), life.from(), life.until()));
  }

  private void credit(Maker maker, UUID creator, Instant from, Instant until) {
    store.execute(
        "UPDATE objects SET creator = ? WHERE parent = ? AND created_by = ? AND creator = '' AND created_at BETWEEN ? AND ?",
        creator,
        maker.parent(),
        maker.name(),
        from,
        until);
  }

  /** The row is written anew, for its links. One whose origin was revoked is left out. */
  private void bind(Entry entry, Set<UUID> unrevoked) {
    TokenBody token = (TokenBody) entry.body();
    store.delete(entry);
    if (token.origin() != null && !unrevoked.contains(token.origin())) {
      return;
    }
    boolean vouched = token.derived() && token.origin() == null;
    Instant madeAt =
        (token.origin() == null ? entry : store.get(token.origin()).orElse(entry))
            .audit()
            .createdAt();
    Map<String, UUID> users = new HashMap<>();
    livesOf(token.user()).stream()
        .filter(life -> !life.until().isBefore(madeAt))
        .filter(life -> vouched || !token.administrator() || !life.from().isAfter(madeAt))
        .forEach(life -> users.putIfAbsent(life.metalake().toString(), life.user()));
    store.insert(
        entry.withBody(
            new TokenBody(
                token.user(),
                token.groups(),
                token.administrator(),
                token.comment(),
                token.expiresAt(),
                token.derived(),
                token.origin(),
                users,
                vouched ? Subjects.idOf(token.user()) : null,
                !token.derived() && !TokenBody.isShortLived(madeAt, token.expiresAt()))));
  }

  private Stream<Life> storedUsers() {
    return store.all(ObjectKind.USER).stream()
        .map(
            user ->
                new Life(
                    user.parent(),
                    user.name(),
                    user.id(),
                    user.audit().createdAt(),
                    user.state() == Entry.State.LIVE ? NEVER : user.audit().updatedAt()));
  }

  /** The change log tells of users who have no row any more, as far as it reaches back. */
  private Stream<Life> purgedUsers() {
    return store
        .query(
            "SELECT " + Rows.CHANGE + " FROM changes WHERE event LIKE '%\"USER\"%'", Rows::change)
        .stream()
        .filter(change -> change.event().object().kind() == ObjectKind.USER)
        .filter(change -> change.event().action() == Event.Action.DROP)
        .filter(change -> store.get(change.event().id()).isEmpty())
        .map(IdentityMigration::endedBy);
  }

  private static Life endedBy(LoggedChange drop) {
    Event event = drop.event();
    return new Life(
        drop.scope().get(0), event.object().name().last(), event.id(), Instant.EPOCH, event.at());
  }

  private List<Life> livesOf(String name) {
    return lives.getOrDefault(name, List.of());
  }

  private UUID metalakeOf(UUID object) {
    UUID metalake = metalakes.get(object);
    if (metalake == null) {
      UUID parent = store.get(object).map(Entry::parent).orElse(Entry.ROOT);
      metalake = parent.equals(Entry.ROOT) ? object : metalakeOf(parent);
      metalakes.put(object, metalake);
    }
    return metalake;
  }
}
