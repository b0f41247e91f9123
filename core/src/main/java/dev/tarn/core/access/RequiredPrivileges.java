package dev.tarn.core.access;

import dev.tarn.api.ObjectKind;
import dev.tarn.api.access.Privilege;
import org.jspecify.annotations.Nullable;

/**
 * The privileges that operations on one kind of object take. Where there is none, it takes the
 * object's owner.
 *
 * @param create on the parent
 * @param describe to load the object, and to find it in a list. Its files take more; see {@code
 *     Guard.requireFiles}
 * @param change to alter the object
 */
record RequiredPrivileges(
    @Nullable Privilege create, @Nullable Privilege describe, @Nullable Privilege change) {
  static RequiredPrivileges of(ObjectKind kind) {
    return switch (kind) {
      case CATALOG -> new RequiredPrivileges(Privilege.CREATE_CATALOG, Privilege.USE_CATALOG, null);
      case SCHEMA -> new RequiredPrivileges(Privilege.CREATE_SCHEMA, Privilege.USE_SCHEMA, null);
      case TABLE ->
          new RequiredPrivileges(
              Privilege.CREATE_TABLE, Privilege.SELECT_TABLE, Privilege.MODIFY_TABLE);
      case VIEW -> new RequiredPrivileges(Privilege.CREATE_VIEW, Privilege.SELECT_VIEW, null);
      case TOPIC ->
          new RequiredPrivileges(
              Privilege.CREATE_TOPIC, Privilege.CONSUME_TOPIC, Privilege.PRODUCE_TOPIC);
      case FILESET ->
          new RequiredPrivileges(
              Privilege.CREATE_FILESET, Privilege.READ_FILESET, Privilege.WRITE_FILESET);
      case FUNCTION ->
          new RequiredPrivileges(
              Privilege.REGISTER_FUNCTION, Privilege.EXECUTE_FUNCTION, Privilege.MODIFY_FUNCTION);
      case MODEL -> new RequiredPrivileges(Privilege.REGISTER_MODEL, Privilege.USE_MODEL, null);
      case MODEL_VERSION -> new RequiredPrivileges(null, Privilege.USE_MODEL, null);
      case TAG -> new RequiredPrivileges(Privilege.CREATE_TAG, Privilege.APPLY_TAG, null);
      case POLICY -> new RequiredPrivileges(Privilege.CREATE_POLICY, Privilege.APPLY_POLICY, null);
      case CREDENTIAL ->
          new RequiredPrivileges(
              Privilege.CREATE_STORAGE_CREDENTIAL, Privilege.CREATE_EXTERNAL_LOCATION, null);
      case EXTERNAL_LOCATION ->
          new RequiredPrivileges(Privilege.CREATE_EXTERNAL_LOCATION, Privilege.READ_FILES, null);
      case USER ->
          new RequiredPrivileges(
              Privilege.MANAGE_USERS, Privilege.MANAGE_GRANTS, Privilege.MANAGE_USERS);
      case GROUP ->
          new RequiredPrivileges(
              Privilege.MANAGE_GROUPS, Privilege.MANAGE_GRANTS, Privilege.MANAGE_GROUPS);
      case ROLE -> new RequiredPrivileges(Privilege.CREATE_ROLE, Privilege.MANAGE_GRANTS, null);
      case METALAKE, PARTITION, COLUMN, TAGGING, BINDING, STATISTICS, JOB, TOKEN, GRANT, STORE ->
          new RequiredPrivileges(null, null, null);
    };
  }
}
