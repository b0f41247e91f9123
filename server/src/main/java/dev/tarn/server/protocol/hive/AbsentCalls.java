package dev.tarn.server.protocol.hive;

import static dev.tarn.server.protocol.hive.HiveError.META;
import static dev.tarn.server.protocol.hive.HiveError.NO_SUCH_OBJECT;

import java.util.List;
import java.util.Map;

/**
 * Questions about what Tarn never holds: Hive's roles, grants, constraints, materialized views and
 * notifications. Engines ask them in passing, and the true answer is that there are none. The calls
 * that would make any are not served.
 */
record AbsentCalls(Metastore metastore) {
  /** Any response whose one field is a list. */
  record NoItems(List<Nothing> items) {}

  /** Any struct whose fields are all optional. */
  record Nothing() {}

  record NoConstraints(Nothing constraints) {}

  record NoPrivileges(
      Map<String, List<Nothing>> users,
      Map<String, List<Nothing>> groups,
      Map<String, List<Nothing>> roles) {}

  record LastEvent(long id) {}

  @Rpc(
      name = {"get_role_names", "get_materialized_views_for_rewriting"},
      errors = META)
  List<String> names() {
    return List.of();
  }

  @Rpc(
      name = {"list_roles", "list_privileges", "get_all_materialized_view_objects_for_rewriting"},
      errors = META)
  List<Nothing> objects() {
    return List.of();
  }

  @Rpc(
      name = "get_indexes",
      errors = {NO_SUCH_OBJECT, META})
  List<Nothing> indexes() {
    return List.of();
  }

  @Rpc(
      name = {
        "get_principals_in_role",
        "get_role_grants_for_principal",
        "get_primary_keys",
        "get_foreign_keys",
        "get_unique_constraints",
        "get_not_null_constraints",
        "get_default_constraints",
        "get_check_constraints"
      },
      errors = META)
  NoItems items() {
    return new NoItems(List.of());
  }

  @Rpc(name = "get_all_table_constraints", errors = META)
  NoConstraints constraints() {
    return new NoConstraints(new Nothing());
  }

  @Rpc(name = "get_privilege_set", errors = META)
  NoPrivileges privileges() {
    return new NoPrivileges(Map.of(), Map.of(), Map.of());
  }

  @Rpc(name = "get_current_notificationEventId")
  LastEvent lastEvent() {
    return new LastEvent(0);
  }

  /** Hive reports each insert to the metastore's listeners, of which there are none. */
  @Rpc(name = "fire_listener_event")
  Nothing report() {
    return new Nothing();
  }

  @Rpc(name = "flushCache")
  void flushCache() {}
}
