package dev.tarn.server.protocol.hive;

import static dev.tarn.server.protocol.hive.HiveError.NO_SUCH_LOCK;
import static dev.tarn.server.protocol.hive.HiveError.NO_SUCH_TXN;
import static dev.tarn.server.protocol.hive.HiveError.TXN_ABORTED;
import static java.util.Objects.requireNonNullElse;

import dev.tarn.api.Name;
import dev.tarn.api.ObjectInfo;
import dev.tarn.api.ObjectKind;
import dev.tarn.api.error.ForbiddenException;
import dev.tarn.api.error.NotFoundException;
import dev.tarn.api.error.UnsupportedException;
import dev.tarn.api.storage.AccessMode;
import dev.tarn.api.table.TableInfo;
import dev.tarn.core.hive.HiveNames;
import dev.tarn.server.thrift.Id;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The locks under which Iceberg's and Paimon's clients commit. An Iceberg commit is safe without
 * one, since it is a compare-and-swap, and a lock only saves its writers some retries. So in a
 * cluster, whose nodes share no locks, such a lock is granted at once and any other is refused.
 */
record LockCalls(Metastore metastore, Locks locks, boolean clustered) {
  private static final int ACQUIRED = 1;
  private static final int WAITING = 2;
  private static final int EXCLUSIVE = 3;

  /** The id of every lock in a cluster. */
  private static final long UNRECORDED = 1;

  private static final int LONGEST_AGENT = 256;

  record Component(
      int type, @Id(3) String dbName, @Nullable String tableName, @Nullable String partitionName) {}

  record LockRequest(List<Component> components, long txnId, @Id(5) @Nullable String agent) {}

  record LockResponse(long id, int state) {}

  record LockId(long id, long txnId) {}

  record ShowRequest(@Nullable String dbName, @Nullable String tableName) {}

  record ShowResponse(List<ShownLock> locks) {}

  record ShownLock(
      long id,
      String dbName,
      String tableName,
      @Id(5) int state,
      int type,
      @Id(8) long lastHeartbeat,
      @Id(10) String user,
      String hostname,
      @Id(13) String agent) {}

  @Rpc(name = "lock")
  LockResponse lock(LockRequest request) {
    Component component = request.components().size() == 1 ? request.components().get(0) : null;
    String tableName = component == null ? null : component.tableName();
    if (component == null
        || tableName == null
        || component.partitionName() != null
        || component.type() < EXCLUSIVE
        || request.txnId() > 0) {
      throw new UnsupportedException(
          "Tarn keeps none of Hive's transactions, and locks only one whole table, exclusively. Set hive.support.concurrency to false.");
    }
    Name table = writable(component.dbName(), tableName);
    if (clustered) {
      return new LockResponse(UNRECORDED, ACQUIRED);
    }
    String agent = requireNonNullElse(request.agent(), "");
    return renew(
        locks.request(table, user(), agent.substring(0, Math.min(agent.length(), LONGEST_AGENT))));
  }

  @Rpc(
      name = "check_lock",
      errors = {NO_SUCH_TXN, TXN_ABORTED, NO_SUCH_LOCK})
  LockResponse check(LockId lock) {
    if (clustered) {
      return new LockResponse(lock.id(), ACQUIRED);
    }
    Name table = locks.tableOf(lock.id(), user());
    try {
      writable(table.parent().last(), table.last());
    } catch (ForbiddenException e) {
      // Or whoever has lost the right to write a table could keep all others from it.
      locks.release(lock.id(), user());
      throw e;
    }
    return renew(lock.id());
  }

  @Rpc(name = "heartbeat", errors = NO_SUCH_LOCK)
  void heartbeat(LockId lock) {
    check(lock);
  }

  @Rpc(name = "unlock", errors = NO_SUCH_LOCK)
  void unlock(LockId lock) {
    if (!clustered) {
      locks.release(lock.id(), user());
    }
  }

  /** Only the caller's own, since others' may be on tables that the caller cannot see. */
  @Rpc(name = "show_locks")
  ShowResponse show(ShowRequest request) {
    return new ShowResponse(
        locks.of(user()).stream()
            .filter(
                lock ->
                    fits(request.dbName(), lock.table().parent())
                        && fits(request.tableName(), lock.table()))
            .map(
                lock ->
                    new ShownLock(
                        lock.id(),
                        HiveNames.fold(lock.table().parent().last()),
                        HiveNames.fold(lock.table().last()),
                        locks.isHeld(lock) ? ACQUIRED : WAITING,
                        EXCLUSIVE,
                        lock.heardAt().toEpochMilli(),
                        lock.user(),
                        "",
                        lock.agent()))
            .toList());
  }

  private LockResponse renew(long id) {
    return new LockResponse(id, locks.renew(id, user()) ? ACQUIRED : WAITING);
  }

  /** A table that the caller may write, or the name of one that the caller may create. */
  private Name writable(String database, String name) {
    ObjectInfo member;
    try {
      member = metastore.member(database, name);
    } catch (NotFoundException e) {
      Name schema = metastore.schema(database).name();
      Name table = schema.child(HiveNames.fold(Metastore.valid(name)));
      metastore.tarn().requireCreate(ObjectKind.TABLE, table);
      return table;
    }
    if (member instanceof TableInfo table) {
      metastore.tarn().requireFiles(table.name(), AccessMode.READ_WRITE);
      if (clustered && !IcebergTables.holds(table)) {
        throw new UnsupportedException(
            "The nodes of a cluster share no locks, so %s cannot be locked. Commit to it through its format's REST protocol."
                .formatted(table.name().display()));
      }
      return table.name();
    }
    throw new UnsupportedException(
        "%s is a view, which cannot be locked.".formatted(member.name().display()));
  }

  private String user() {
    return metastore.tarn().caller().user();
  }

  private static boolean fits(@Nullable String asked, Name name) {
    return asked == null || asked.isEmpty() || asked.equalsIgnoreCase(name.last());
  }
}
