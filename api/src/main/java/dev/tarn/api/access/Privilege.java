package dev.tarn.api.access;

import dev.tarn.api.ObjectKind;

/**
 * Something that may be granted or denied. It holds for the object that it is granted on and for
 * all under it. Whoever owns an object has every privilege on it and under it.
 */
public enum Privilege {
  CREATE_CATALOG(ObjectKind.METALAKE),
  /** Needed for anything in a catalog. */
  USE_CATALOG(ObjectKind.CATALOG),
  CREATE_SCHEMA(ObjectKind.SCHEMA),
  /** Needed for anything in a schema. */
  USE_SCHEMA(ObjectKind.SCHEMA),
  CREATE_TABLE(ObjectKind.SCHEMA),
  SELECT_TABLE(ObjectKind.TABLE),
  MODIFY_TABLE(ObjectKind.TABLE),
  CREATE_VIEW(ObjectKind.SCHEMA),
  SELECT_VIEW(ObjectKind.VIEW),
  CREATE_TOPIC(ObjectKind.SCHEMA),
  CONSUME_TOPIC(ObjectKind.TOPIC),
  PRODUCE_TOPIC(ObjectKind.TOPIC),
  CREATE_FILESET(ObjectKind.SCHEMA),
  READ_FILESET(ObjectKind.FILESET),
  WRITE_FILESET(ObjectKind.FILESET),
  REGISTER_MODEL(ObjectKind.SCHEMA),
  USE_MODEL(ObjectKind.MODEL),
  LINK_MODEL_VERSION(ObjectKind.MODEL),
  REGISTER_FUNCTION(ObjectKind.SCHEMA),
  EXECUTE_FUNCTION(ObjectKind.FUNCTION),
  MODIFY_FUNCTION(ObjectKind.FUNCTION),
  CREATE_TAG(ObjectKind.METALAKE),
  APPLY_TAG(ObjectKind.TAG),
  CREATE_POLICY(ObjectKind.METALAKE),
  APPLY_POLICY(ObjectKind.POLICY),
  MANAGE_USERS(ObjectKind.METALAKE),
  MANAGE_GROUPS(ObjectKind.METALAKE),
  CREATE_ROLE(ObjectKind.METALAKE),
  /** Grants and revokes. On a metalake it also gives roles to users and groups. */
  MANAGE_GRANTS(ObjectKind.GRANT),
  CREATE_STORAGE_CREDENTIAL(ObjectKind.METALAKE),
  CREATE_EXTERNAL_LOCATION(ObjectKind.CREDENTIAL),
  READ_FILES(ObjectKind.EXTERNAL_LOCATION),
  WRITE_FILES(ObjectKind.EXTERNAL_LOCATION),
  CREATE_EXTERNAL_TABLE(ObjectKind.EXTERNAL_LOCATION),
  CREATE_EXTERNAL_VOLUME(ObjectKind.EXTERNAL_LOCATION),
  CREATE_MANAGED_STORAGE(ObjectKind.EXTERNAL_LOCATION);

  private final ObjectKind lowest;

  Privilege(ObjectKind lowest) {
    this.lowest = lowest;
  }

  /** Whether this means anything on an object of a kind. */
  public boolean appliesTo(ObjectKind kind) {
    boolean inSchema =
        switch (lowest) {
          case SCHEMA, TABLE, VIEW, TOPIC, FILESET, MODEL, FUNCTION -> true;
          default -> false;
        };
    return this == MANAGE_GRANTS
        || kind == lowest
        || kind == ObjectKind.METALAKE
        || (inSchema && (kind == ObjectKind.CATALOG || kind == ObjectKind.SCHEMA));
  }
}
