package dev.tarn.cli.command;

import dev.tarn.api.ObjectKind;
import dev.tarn.api.ObjectRef;
import dev.tarn.api.Tarn;
import dev.tarn.api.activity.Trash;
import dev.tarn.api.error.TarnException;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.EnumSet;
import java.util.Set;

/** Says whether a drop that has just been made can be undone, and what becomes of its files. */
final class DropOutcome {
  private static final Set<ObjectKind> AT_SOURCES =
      EnumSet.of(ObjectKind.SCHEMA, ObjectKind.TABLE, ObjectKind.VIEW, ObjectKind.TOPIC);

  private DropOutcome() {}

  static String of(ObjectRef dropped, Tarn tarn) {
    try {
      if (AT_SOURCES.contains(dropped.kind())
          && tarn.catalogs().load(dropped.name().prefix(2)).federated()) {
        return "This cannot be undone. The source decides whether any files stay.";
      }
      return tarn.trash().list().stream()
          .filter(item -> item.object().equals(dropped))
          .findFirst()
          .map(DropOutcome::of)
          .orElse("'tarn undrop' lists what its owner can restore.");
    } catch (TarnException e) {
      // The drop is made, and must not look as if it had failed.
      return "'tarn undrop' lists what can be restored.";
    }
  }

  private static String of(Trash.Item item) {
    Instant purgeAt = item.purgeAt();
    String undo =
        "'tarn undrop' restores it until "
            + (purgeAt == null ? "you run 'tarn purge'" : purgeAt.truncatedTo(ChronoUnit.SECONDS));
    return undo
        + switch (item.files()) {
          case NONE -> ".";
          case DELETED -> ", and then its files are deleted.";
          case MANAGED_DELETED -> ", and then the managed files of what it held are deleted.";
          case EXTERNAL, PROTECTED, SHARED, BORROWED, OUT_OF_REACH ->
              ". Its files stay, because %s.".formatted(item.files().reason());
        };
  }
}
