package dev.tarn.server.protocol.ui;

import dev.tarn.api.CatalogInfo;
import dev.tarn.api.Members;
import dev.tarn.api.Name;
import dev.tarn.api.ObjectInfo;
import dev.tarn.api.ObjectKind;
import dev.tarn.api.ObjectRef;
import dev.tarn.api.Page;
import dev.tarn.api.PageRequest;
import dev.tarn.api.SchemaInfo;
import dev.tarn.api.Tarn;
import dev.tarn.api.error.NotFoundException;
import dev.tarn.api.error.UnsupportedException;
import java.util.List;

/** The kinds of object that have a page, and how each is reached. */
final class Kinds {
  private static final List<ObjectKind> WITH_PAGE =
      List.of(
          ObjectKind.METALAKE,
          ObjectKind.CATALOG,
          ObjectKind.SCHEMA,
          ObjectKind.TABLE,
          ObjectKind.VIEW,
          ObjectKind.FILESET,
          ObjectKind.MODEL,
          ObjectKind.FUNCTION,
          ObjectKind.TOPIC);

  private Kinds() {}

  static ObjectKind named(String noun) {
    return WITH_PAGE.stream()
        .filter(kind -> kind.noun().equals(noun))
        .findFirst()
        .orElseThrow(
            () ->
                new NotFoundException(
                    ObjectKind.METALAKE, null, "There are no pages for '" + noun + "'."));
  }

  static boolean hasPage(ObjectKind kind) {
    return WITH_PAGE.contains(kind);
  }

  /** What an object of a kind may hold. */
  static List<ObjectKind> within(ObjectKind kind) {
    return switch (kind) {
      case METALAKE -> List.of(ObjectKind.CATALOG);
      case CATALOG -> List.of(ObjectKind.SCHEMA);
      case SCHEMA -> WITH_PAGE.subList(2, WITH_PAGE.size());
      case TABLE,
          VIEW,
          TOPIC,
          PARTITION,
          COLUMN,
          FILESET,
          FUNCTION,
          MODEL,
          MODEL_VERSION,
          CREDENTIAL,
          EXTERNAL_LOCATION,
          TAG,
          POLICY,
          TAGGING,
          BINDING,
          STATISTICS,
          JOB,
          USER,
          GROUP,
          ROLE,
          TOKEN,
          GRANT,
          STORE ->
          List.of();
    };
  }

  static ObjectRef container(Name name) {
    return new ObjectRef(WITH_PAGE.get(Math.min(name.size(), 3) - 1), name);
  }

  static ObjectInfo load(Tarn tarn, ObjectRef object) {
    return switch (object.kind()) {
      case METALAKE -> tarn.metalakes().load(object.name().last());
      case CATALOG -> tarn.catalogs().load(object.name());
      case SCHEMA -> tarn.schemas().load(object.name());
      case TABLE,
          VIEW,
          TOPIC,
          PARTITION,
          COLUMN,
          FILESET,
          FUNCTION,
          MODEL,
          MODEL_VERSION,
          CREDENTIAL,
          EXTERNAL_LOCATION,
          TAG,
          POLICY,
          TAGGING,
          BINDING,
          STATISTICS,
          JOB,
          USER,
          GROUP,
          ROLE,
          TOKEN,
          GRANT,
          STORE ->
          members(tarn, object.kind()).load(object.name());
    };
  }

  /**
   * A page of the objects of one kind in a parent. It is empty if the provider has no such kind.
   */
  static Page<ObjectRef> list(Tarn tarn, Name parent, ObjectKind kind, PageRequest page) {
    try {
      Page<Name> names =
          switch (kind) {
            case CATALOG -> tarn.catalogs().list(parent.last(), page).map(CatalogInfo::name);
            case SCHEMA -> tarn.schemas().list(parent, page).map(SchemaInfo::name);
            case METALAKE,
                TABLE,
                VIEW,
                TOPIC,
                PARTITION,
                COLUMN,
                FILESET,
                FUNCTION,
                MODEL,
                MODEL_VERSION,
                CREDENTIAL,
                EXTERNAL_LOCATION,
                TAG,
                POLICY,
                TAGGING,
                BINDING,
                STATISTICS,
                JOB,
                USER,
                GROUP,
                ROLE,
                TOKEN,
                GRANT,
                STORE ->
                members(tarn, kind).names(parent, page).map(parent::child);
          };
      return names.map(name -> new ObjectRef(kind, name));
    } catch (UnsupportedException e) {
      return new Page<>(List.of(), null);
    }
  }

  static Members<?, ?, ?> members(Tarn tarn, ObjectKind kind) {
    return switch (kind) {
      case TABLE -> tarn.tables();
      case VIEW -> tarn.views();
      case FILESET -> tarn.filesets();
      case MODEL -> tarn.models();
      case FUNCTION -> tarn.functions();
      case TOPIC -> tarn.topics();
      case METALAKE,
          CATALOG,
          SCHEMA,
          PARTITION,
          COLUMN,
          MODEL_VERSION,
          CREDENTIAL,
          EXTERNAL_LOCATION,
          TAG,
          POLICY,
          TAGGING,
          BINDING,
          STATISTICS,
          JOB,
          USER,
          GROUP,
          ROLE,
          TOKEN,
          GRANT,
          STORE ->
          throw new UnsupportedException("That cannot be done to a " + kind.noun() + " here.");
    };
  }
}
