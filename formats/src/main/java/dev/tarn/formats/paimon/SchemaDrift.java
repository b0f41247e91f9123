package dev.tarn.formats.paimon;

import dev.tarn.api.error.InvalidArgumentException;
import dev.tarn.api.type.Column;
import dev.tarn.core.format.Widening;
import dev.tarn.formats.table.Restore;
import dev.tarn.formats.table.RestoredColumns;
import java.util.List;
import java.util.Objects;
import java.util.regex.Pattern;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.apache.paimon.Snapshot;
import org.apache.paimon.schema.TableSchema;
import org.apache.paimon.types.DataField;
import org.apache.paimon.utils.SnapshotManager;

/** Checks that the files of an earlier snapshot suit the schema that a table has now. */
final class SchemaDrift {
  /** The options that say where a row's file lies, and how the files of a key are merged. */
  private static final Pattern ARRANGING =
      Pattern.compile(
          "bucket(-key|-function\\.type)?|merge-engine|deletion-vectors\\.enabled|ignore-delete"
              + "|(sequence|partial-update|aggregation|fields)\\..+|row-tracking\\.enabled"
              + "|partition\\.(default-name|legacy-name)|data-file\\.path-directory");

  private SchemaDrift() {}

  /**
   * Gives the columns that have been dropped since.
   *
   * @throws InvalidArgumentException if the files would read wrongly
   */
  static List<String> check(TableFolder folder, Snapshot target, long latest, TableSchema now) {
    long version = target.id();
    TableSchema then = folder.schemas().schema(target.schemaId());
    if (!now.fields().containsAll(then.fields()) && mayBeReplaced(folder, version, latest)) {
      // A replace gives out the ids of fields anew, so equal ids no longer mean one column.
      throw Restore.unfit(version, "its columns may have been replaced");
    }
    if (!ids(then, then.primaryKeys()).equals(ids(now, now.primaryKeys()))
        || !ids(then, then.partitionKeys()).equals(ids(now, now.partitionKeys()))) {
      throw Restore.unfit(version, "its primary key or its partition columns have changed");
    }
    Stream.concat(then.options().keySet().stream(), now.options().keySet().stream())
        .filter(ARRANGING.asMatchPredicate())
        .filter(key -> !Objects.equals(then.options().get(key), now.options().get(key)))
        .findFirst()
        .ifPresent(
            key -> {
              throw Restore.unfit(version, "its option %s has changed".formatted(key));
            });
    return RestoredColumns.check(
        version, columns(folder, then), columns(folder, now), Widening::keepsValues);
  }

  private static boolean mayBeReplaced(TableFolder folder, long after, long latest) {
    SnapshotManager snapshots = folder.snapshots();
    return LongStream.rangeClosed(after + 1, latest)
        .anyMatch(id -> !snapshots.snapshotExists(id) || Replacement.made(snapshots.snapshot(id)));
  }

  private static List<Integer> ids(TableSchema schema, List<String> names) {
    return names.stream().map(schema.logicalRowType()::getField).map(DataField::id).toList();
  }

  private static List<Column> columns(TableFolder folder, TableSchema schema) {
    return PaimonSchemas.describe(schema.toSchema(), folder.location()).columns();
  }
}
