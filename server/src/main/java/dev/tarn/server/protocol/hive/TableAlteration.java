package dev.tarn.server.protocol.hive;

import dev.tarn.api.Change;
import dev.tarn.api.Move;
import dev.tarn.api.Name;
import dev.tarn.api.ObjectInfo;
import dev.tarn.api.ObjectKind;
import dev.tarn.api.TableChange;
import dev.tarn.api.ViewChange;
import dev.tarn.api.error.AlreadyExistsException;
import dev.tarn.api.error.InvalidArgumentException;
import dev.tarn.api.error.UnsupportedException;
import dev.tarn.api.table.TableInfo;
import dev.tarn.api.view.ViewDefinition;
import dev.tarn.api.view.ViewInfo;
import dev.tarn.core.Session;
import dev.tarn.core.hive.HiveNames;
import dev.tarn.core.hive.HiveProperties;
import dev.tarn.core.hive.HiveTable;
import dev.tarn.core.hive.TableMapping;
import dev.tarn.core.hive.ViewMapping;
import dev.tarn.storage.Location;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One alter, in which a client sends a table or a view whole. What that means depends on its kind.
 */
final class TableAlteration {
  static final String EXPECTED_KEY = "expected_parameter_key";
  static final String EXPECTED_VALUE = "expected_parameter_value";

  private final Session tarn;
  private final ObjectInfo before;
  private final HiveTable shown;
  private final HiveTable given;
  private final Map<String, String> options;
  private final List<Move> move;

  TableAlteration(Metastore metastore, ObjectInfo before, Table sent, Map<String, String> options) {
    this.tarn = metastore.tarn();
    this.before = before;
    this.shown = Metastore.outline(before);
    this.given = sent.plain(shown.origin().createTime());
    this.options = options;
    this.move =
        given.database().equals(shown.database()) && given.name().equals(shown.name())
            ? List.of()
            : List.of(new Move(target(metastore, given)));
  }

  void run() {
    String key = options.get(EXPECTED_KEY);
    if (key != null
        && !(shown.kind() == HiveTable.Kind.ICEBERG
            && key.equals(HiveProperties.METADATA_LOCATION))) {
      throw new UnsupportedException(
          "Only an Iceberg table's %s can be the condition of an alter. Alter %s without one."
              .formatted(HiveProperties.METADATA_LOCATION, before.name().display()));
    }
    if (before instanceof ViewInfo view) {
      alterView(view);
      return;
    }
    TableInfo table = (TableInfo) before;
    if (HiveProperties.isHive(table.definition())) {
      alterTable(
          List.of(
              new TableChange.Redefine(
                  TableMapping.toNative(given), Boolean.parseBoolean(options.get("CASCADE")))));
    } else if (given.kind() != shown.kind()) {
      throw refusal("its format");
    } else if (IcebergTables.holds(table)) {
      alterIceberg(table, key == null ? null : options.get(EXPECTED_VALUE));
    } else {
      alterOther(table);
    }
  }

  private void alterView(ViewInfo view) {
    if (given.kind() != HiveTable.Kind.VIEW) {
      throw new InvalidArgumentException(
          "%s is a view, and cannot become anything else. Drop it first."
              .formatted(view.name().display()));
    }
    List<ViewChange> changes = new ArrayList<>(move);
    ViewDefinition wanted = ViewMapping.toNative(given);
    ViewDefinition seen = ViewMapping.toNative(shown);
    // A client sees one dialect, and must not cost the view its others by changing a property.
    changes.add(
        wanted.query().representations().equals(seen.query().representations())
                && wanted.query().columns().equals(seen.query().columns())
                && view.query().representations().size() > 1
            ? Change.updateComment(wanted.comment())
            : new ViewChange.ReplaceView(wanted.query(), wanted.comment()));
    changes.addAll(PropertyChanges.between(view.properties(), wanted.properties()));
    tarn.views().alter(view.name(), changes);
  }

  private void alterIceberg(TableInfo table, @Nullable String expected) {
    if (move.isEmpty()) {
      new IcebergTables(tarn).commit(table, given, expected);
    } else if (IcebergTables.commits(given, expected)) {
      throw new InvalidArgumentException(
          "One alter cannot both commit to %s and rename it. Send two."
              .formatted(table.name().display()));
    } else {
      alterTable(List.of());
    }
  }

  /**
   * Delta's and Paimon's writers have changed the files already, and repeat it here only for a
   * metastore, which does not read them. A folder of plain files takes a comment and properties.
   */
  private void alterOther(TableInfo table) {
    // A client that renames a managed table names the folder that a metastore would move it to.
    if (!(table.managed() && !move.isEmpty())
        && !isSameFolder(TableMapping.describe(given).location(), table.location())) {
      throw refusal("its location");
    }
    if (given.kind() != HiveTable.Kind.FILES) {
      alterTable(List.of());
      return;
    }
    if (!shape(given).equals(shape(shown))) {
      throw refusal("its columns");
    }
    List<Change> changes =
        new ArrayList<>(PropertyChanges.between(ownProperties(shown), ownProperties(given)));
    changes.add(Change.updateComment(given.parameters().get("comment")));
    alterTable(changes);
  }

  private void alterTable(List<? extends TableChange> changes) {
    List<TableChange> all = new ArrayList<>(changes);
    all.addAll(move);
    tarn.tables().alter(before.name(), all);
  }

  private UnsupportedException refusal(String what) {
    return new UnsupportedException(
        "%s is no Hive table, so a metastore's client cannot change %s. Use the tarn command."
            .formatted(before.name().display(), what));
  }

  private static boolean isSameFolder(@Nullable String one, @Nullable String other) {
    return one == null || other == null || Location.parse(one).equals(Location.parse(other));
  }

  private static List<String> shape(HiveTable table) {
    return Stream.concat(table.storage().columns().stream(), table.partitionKeys().stream())
        .map(column -> HiveNames.fold(column.name() + " " + column.type()))
        .toList();
  }

  /** Those that are not derived from the table, or kept by an engine for itself. */
  private static Map<String, String> ownProperties(HiveTable table) {
    Map<String, String> own = new HashMap<>(table.parameters());
    own.keySet()
        .removeIf(
            key ->
                key.startsWith("spark.sql.")
                    || List.of("comment", "EXTERNAL", HiveProperties.CHANGED_AT).contains(key));
    return own;
  }

  private static Name target(Metastore metastore, HiveTable given) {
    try {
      return metastore.newMember(given.database(), given.name());
    } catch (AlreadyExistsException e) {
      // Iceberg's client looks for these words.
      throw new AlreadyExistsException(
          ObjectKind.TABLE,
          e.name(),
          "new table %s.%s already exists".formatted(given.database(), given.name()));
    }
  }
}
