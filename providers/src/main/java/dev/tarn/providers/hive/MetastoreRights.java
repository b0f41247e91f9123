package dev.tarn.providers.hive;

import dev.tarn.api.Name;
import dev.tarn.api.ObjectKind;
import dev.tarn.api.access.Privilege;
import dev.tarn.core.hive.HiveTable;
import dev.tarn.core.source.imports.SourcePrincipal;
import dev.tarn.core.source.imports.SourcePrincipal.Ref;
import dev.tarn.core.source.imports.SourceRights;
import dev.tarn.core.source.imports.SourceRights.Granted;
import dev.tarn.providers.source.Pool;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.apache.hadoop.hive.metastore.api.Database;
import org.apache.hadoop.hive.metastore.api.GetPrincipalsInRoleRequest;
import org.apache.hadoop.hive.metastore.api.HiveObjectPrivilege;
import org.apache.hadoop.hive.metastore.api.HiveObjectRef;
import org.apache.hadoop.hive.metastore.api.PrincipalType;
import org.apache.hadoop.hive.metastore.api.RolePrincipalGrant;
import org.apache.hadoop.hive.metastore.api.ThriftHiveMetastore;
import org.apache.thrift.TApplicationException;
import org.apache.thrift.TException;
import org.jspecify.annotations.Nullable;

/**
 * A metastore's roles, owners and grants, as Hive's SQL standard authorization means them. There
 * anyone may use any database and call any function, which the role {@code public} carries over.
 */
final class MetastoreRights {

  static final Ref PUBLIC = Ref.role("public");

  /** What an error would name. These calls are about no object. */
  private static final Name ALL = Name.of("metastore");

  /** Tarn's right to write a table is also that to read and to alter it. */
  private static final Set<String> MODIFY = Set.of("SELECT", "INSERT", "UPDATE", "DELETE", "ALTER");

  private final Set<String> roles;
  private final Map<Ref, Set<Ref>> joined = new LinkedHashMap<>();

  /** For a database, or a database and a table, what each principal has. */
  private final Map<List<String>, Map<Ref, Set<String>>> privileges = new HashMap<>();

  MetastoreRights(Metastore metastore) {
    roles = new TreeSet<>(ask(metastore, client -> client.get_role_names()));
    // Nothing short of an administrator's token equals it.
    roles.remove("admin");
    for (String role : roles) {
      joined.computeIfAbsent(Ref.role(role), key -> new LinkedHashSet<>());
      for (RolePrincipalGrant member :
          ask(
              metastore,
              client ->
                  client
                      .get_principals_in_role(new GetPrincipalsInRoleRequest(role))
                      .getPrincipalGrants())) {
        joined
            .computeIfAbsent(
                ref(member.getPrincipalType(), member.getPrincipalName()),
                key -> new LinkedHashSet<>())
            .add(Ref.role(role));
      }
    }
    // A request that names nothing lists everything.
    ask(metastore, client -> client.list_privileges(null, null, new HiveObjectRef()))
        .forEach(this::add);
  }

  /** Tarn's roles hold no roles, so each member gets all that its roles lead to. */
  List<SourcePrincipal> principals() {
    return joined.keySet().stream()
        .map(
            principal -> {
              Set<Ref> all = new LinkedHashSet<>();
              if (principal.kind() != ObjectKind.ROLE) {
                all.add(PUBLIC);
                gather(principal, all);
              }
              return SourcePrincipal.of(principal, List.copyOf(all));
            })
        .toList();
  }

  SourceRights ofCatalog() {
    List<String> remarks = new ArrayList<>();
    privileges
        .getOrDefault(List.of(), Map.of())
        .forEach((who, all) -> all.forEach(each -> remarks.add(SourceRights.noEqual(each, who))));
    return new SourceRights(
        null, allow(PUBLIC, Privilege.USE_CATALOG, Privilege.USE_SCHEMA), remarks);
  }

  static SourceRights ofFunction() {
    return new SourceRights(null, allow(PUBLIC, Privilege.EXECUTE_FUNCTION), List.of());
  }

  /** A database's owner may not read others' tables in it, as a schema's may in Tarn. */
  SourceRights of(Database database) {
    List<Granted> granted = new ArrayList<>();
    List<String> remarks = new ArrayList<>();
    String name = database.getOwnerName();
    if (name != null && !name.isEmpty()) {
      Ref owner = ref(database.getOwnerType(), name);
      granted.addAll(allow(owner, Privilege.CREATE_TABLE, Privilege.CREATE_VIEW));
      remarks.add(
          "Its owner, the %s, may create tables and views in it, but does not own it, which would give all of them."
              .formatted(owner));
    }
    privileges
        .getOrDefault(List.of(database.getName()), Map.of())
        .forEach(
            (who, held) -> {
              Set<String> rest = new TreeSet<>(held);
              if (rest.contains("ALL") || rest.remove("CREATE")) {
                granted.addAll(allow(who, Privilege.CREATE_TABLE, Privilege.CREATE_VIEW));
              }
              translate(ObjectKind.SCHEMA, who, rest, granted, remarks);
            });
    return new SourceRights(null, granted, remarks);
  }

  SourceRights of(HiveTable table) {
    List<Granted> granted = new ArrayList<>();
    List<String> remarks = new ArrayList<>();
    String name = table.origin().owner();
    Ref owner = name == null || name.isEmpty() ? null : Ref.user(name);
    if (owner != null
        && (roles.contains(name) || joined.containsKey(new Ref(ObjectKind.GROUP, owner.name())))) {
      remarks.add(
          "Its owner is left out, since '%s' may be a user, a role or a group.".formatted(name));
      owner = null;
    }
    ObjectKind kind = table.type().equals(HiveTable.VIEW) ? ObjectKind.VIEW : ObjectKind.TABLE;
    for (Map.Entry<Ref, Set<String>> each :
        privileges.getOrDefault(List.of(table.database(), table.name()), Map.of()).entrySet()) {
      if (!each.getKey().equals(owner)) {
        translate(kind, each.getKey(), each.getValue(), granted, remarks);
      }
    }
    return new SourceRights(owner, granted, remarks);
  }

  private static void translate(
      ObjectKind kind, Ref who, Set<String> held, List<Granted> granted, List<String> remarks) {
    Set<String> rest = new TreeSet<>(held);
    boolean all = rest.remove("ALL");
    List<Privilege> meant = new ArrayList<>();
    if (rest.remove("SELECT") || all) {
      meant.addAll(List.of(Privilege.SELECT_TABLE, Privilege.SELECT_VIEW));
    }
    if (all || held.containsAll(MODIFY)) {
      meant.add(Privilege.MODIFY_TABLE);
      rest.removeAll(MODIFY);
    }
    meant.stream()
        .filter(each -> each.appliesTo(kind))
        .forEach(each -> granted.addAll(allow(who, each)));
    if (!rest.isEmpty()) {
      remarks.add(SourceRights.noEqual(String.join(", ", rest), who));
    }
  }

  private void add(HiveObjectPrivilege grant) {
    HiveObjectRef object = grant.getHiveObject();
    Ref who = ref(grant.getPrincipalType(), grant.getPrincipalName());
    if (who.equals(Ref.role("admin"))) {
      return;
    }
    String privilege = grant.getGrantInfo().getPrivilege().toUpperCase(Locale.ROOT);
    String spelled =
        switch (object.getObjectType()) {
          case GLOBAL -> "The global " + privilege;
          case DATABASE, TABLE -> privilege;
          case PARTITION -> privilege + " on a partition";
          case COLUMN -> privilege + " on the column " + object.getColumnName();
        };
    joined.computeIfAbsent(who, key -> new LinkedHashSet<>());
    privileges
        .computeIfAbsent(
            Stream.of(object.getDbName(), object.getObjectName()).filter(Objects::nonNull).toList(),
            key -> new LinkedHashMap<>())
        .computeIfAbsent(who, key -> new TreeSet<>())
        .add(spelled);
  }

  private void gather(Ref member, Set<Ref> all) {
    for (Ref role : joined.getOrDefault(member, Set.of())) {
      if (all.add(role)) {
        gather(role, all);
      }
    }
  }

  private static List<Granted> allow(Ref who, Privilege... privileges) {
    return Stream.of(privileges).map(privilege -> new Granted(who, privilege, false)).toList();
  }

  private static Ref ref(@Nullable PrincipalType type, String name) {
    return new Ref(type == null ? ObjectKind.USER : ObjectKind.valueOf(type.name()), name);
  }

  /** A metastore has no denials, so one that keeps or tells no grants gives nobody more by that. */
  private static <T> List<T> ask(
      Metastore metastore, Pool.Use<ThriftHiveMetastore.Client, List<T>, TException> call) {
    return metastore.ask(
        ObjectKind.CATALOG,
        ALL,
        client -> {
          try {
            return call.on(client);
          } catch (TApplicationException e) {
            if (e.getType() != TApplicationException.UNKNOWN_METHOD) {
              throw e;
            }
            return List.of();
          }
        });
  }
}
