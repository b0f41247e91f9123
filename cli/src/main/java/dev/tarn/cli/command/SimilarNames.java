package dev.tarn.cli.command;

import dev.tarn.api.Name;
import dev.tarn.api.ObjectInfo;
import dev.tarn.api.ObjectKind;
import dev.tarn.api.Page;
import dev.tarn.api.PageRequest;
import dev.tarn.api.Tarn;
import dev.tarn.api.error.NotFoundException;
import dev.tarn.api.error.TarnException;
import dev.tarn.api.error.UnsupportedException;
import dev.tarn.engine.input.Suggestion;
import java.util.List;

/** Looks for the object that a mistyped name was meant for. */
final class SimilarNames {
  /** One page bounds what a mistake costs. */
  private static final PageRequest PAGE = new PageRequest(null, PageRequest.MAX_SIZE);

  private SimilarNames() {}

  /** The failure, with a suggestion in its message if there is one to make. */
  static NotFoundException suggest(NotFoundException missing, Tarn tarn) {
    ObjectKind kind = missing.kind();
    Name name = missing.name();
    if (kind == null || name == null) {
      return missing;
    }
    try {
      ObjectKind other = kind == ObjectKind.TABLE ? ObjectKind.VIEW : ObjectKind.TABLE;
      if ((kind == ObjectKind.TABLE || kind == ObjectKind.VIEW) && has(other, name, tarn)) {
        return new NotFoundException(
            kind,
            name,
            "%s is a %s, not a %s.".formatted(name.display(), other.noun(), kind.noun()));
      }
      return Suggestion.nearest(name.last(), siblings(kind, name, tarn))
          .map(meant -> name.size() == 1 ? Name.of(meant) : name.parent().child(meant))
          .filter(meant -> !meant.equals(name))
          .map(
              meant ->
                  new NotFoundException(
                      kind, name, missing.getMessage() + Suggestion.question(meant.display())))
          .orElse(missing);
    } catch (TarnException e) {
      missing.addSuppressed(e);
      return missing;
    }
  }

  private static boolean has(ObjectKind kind, Name name, Tarn tarn) {
    try {
      return siblings(kind, name, tarn).contains(name.last());
    } catch (UnsupportedException e) {
      return false;
    }
  }

  private static List<String> siblings(ObjectKind kind, Name name, Tarn tarn) {
    return switch (kind) {
      case METALAKE -> names(tarn.metalakes().list(PAGE));
      case CATALOG -> names(tarn.catalogs().list(name.parent().last(), PAGE));
      case SCHEMA -> names(tarn.schemas().list(name.parent(), PAGE));
      case TABLE -> tarn.tables().names(name.parent(), PAGE).items();
      case VIEW -> tarn.views().names(name.parent(), PAGE).items();
      case TOPIC -> tarn.topics().names(name.parent(), PAGE).items();
      case PARTITION -> tarn.partitions().names(name.parent(), PAGE).items();
      case FILESET -> tarn.filesets().names(name.parent(), PAGE).items();
      case FUNCTION -> tarn.functions().names(name.parent(), PAGE).items();
      case MODEL -> tarn.models().names(name.parent(), PAGE).items();
      case CREDENTIAL -> tarn.credentials().names(name.parent(), PAGE).items();
      case EXTERNAL_LOCATION -> tarn.externalLocations().names(name.parent(), PAGE).items();
      case TAG -> tarn.tags().names(name.parent(), PAGE).items();
      case POLICY -> tarn.policies().names(name.parent(), PAGE).items();
      case COLUMN,
          MODEL_VERSION,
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

  private static List<String> names(Page<? extends ObjectInfo> page) {
    return page.items().stream().map(object -> object.name().last()).toList();
  }
}
