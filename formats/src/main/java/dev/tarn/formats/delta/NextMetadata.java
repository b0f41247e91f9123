package dev.tarn.formats.delta;

import dev.tarn.api.ColumnChange;
import dev.tarn.api.error.InvalidArgumentException;
import dev.tarn.api.error.UnsupportedException;
import dev.tarn.api.table.TableDefinition;
import dev.tarn.api.type.Column;
import dev.tarn.api.type.Type;
import dev.tarn.formats.delta.kernel.AlterAmendment;
import dev.tarn.formats.delta.kernel.KernelChecks;
import dev.tarn.formats.delta.kernel.LiveFile;
import dev.tarn.formats.delta.kernel.LoggedMetadata;
import io.delta.kernel.Snapshot;
import io.delta.kernel.clustering.ClusteringColumnInfo;
import io.delta.kernel.engine.Engine;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** What an alteration makes of one version's metadata. Making one checks that Delta allows it. */
final class NextMetadata {
  private static final String LAST_ID = "delta.columnMapping.maxColumnId";
  private static final String WIDENING = "delta.enableTypeWidening";
  private static final String STATISTICS = "delta.dataSkippingStatsColumns";

  private final PropertyEdits properties;
  private final Map<String, String> switchedOn = new HashMap<>();
  private final String schema;
  private final List<String> partitions;
  private final @Nullable String description;

  NextMetadata(
      Snapshot snapshot,
      Engine engine,
      TableDefinition before,
      List<ColumnChange> changes,
      TableDefinition after) {
    LoggedMetadata base = LoggedMetadata.of(snapshot);
    Map<String, String> logged = base.configuration();
    properties = PropertyEdits.between(before.properties(), after.properties(), logged);
    switchedOn.putAll(TargetSize.takeFrom(properties.set()));
    changes.forEach(change -> requireIndependent(change, after.properties()));

    SchemaEdits edits =
        new SchemaEdits(
            base.schema(),
            before.layout().partitionColumns(),
            () -> LiveFile.anyIn(snapshot, engine));
    boolean wasMapped = ColumnMapping.of(logged) != ColumnMapping.NONE;
    if (wasMapped) {
      edits.continueMapping(Long.parseLong(logged.getOrDefault(LAST_ID, "0")));
    } else if (properties.startsMapping() || changes.stream().anyMatch(SchemaEdits::needsMapping)) {
      edits.startMapping();
      switchedOn.put(ColumnMapping.MODE, "name");
    } else {
      edits.continueUnmapped();
    }
    changes.forEach(edits::apply);
    if (edits.lastId() > 0) {
      switchedOn.put(LAST_ID, Long.toString(edits.lastId()));
    }
    if (edits.widened()) {
      if ("false".equalsIgnoreCase(after.properties().get(WIDENING))) {
        throw new InvalidArgumentException(
            "its property " + WIDENING + " is false; remove that to widen a column");
      }
      switchedOn.put(WIDENING, "true");
    }

    schema = edits.schema();
    // What Kernel cannot parse must not reach the log.
    KernelChecks.checkSchema(schema);
    partitions = after.layout().partitionColumns();
    description =
        Objects.equals(before.comment(), after.comment()) ? base.description() : after.comment();
    requireClusteringColumns(snapshot);
  }

  /** The properties for Kernel to set, since it knows what else each of them takes. */
  Map<String, String> propertiesToSet() {
    return properties.set();
  }

  /** All the other changes. */
  AlterAmendment.Edit edit() {
    return new AlterAmendment.Edit(
        schema, partitions, description, properties.removed(), switchedOn);
  }

  /** Refuses a change that something else about the table would have to follow. */
  private static void requireIndependent(ColumnChange change, Map<String, String> properties) {
    if (change instanceof ColumnChange.UpdateColumnComment) {
      return;
    }
    properties.forEach(
        (key, value) -> {
          if (Columns.fold(key).startsWith("delta.enableiceberg") && Boolean.parseBoolean(value)) {
            throw new UnsupportedException(
                "it has %s, so change its columns with an engine such as Spark".formatted(key));
          }
        });
    String name = change.path().get(change.path().size() - 1);
    if ((change instanceof ColumnChange.RenameColumn || change instanceof ColumnChange.DropColumn)
        && Arrays.stream(properties.getOrDefault(STATISTICS, "").split("[,.`]", -1))
            .anyMatch(listed -> listed.strip().equalsIgnoreCase(name))) {
      throw new InvalidArgumentException(
          "its property %s names column %s; change that along with it".formatted(STATISTICS, name));
    }
  }

  private void requireClusteringColumns(Snapshot snapshot) {
    Type now = new Type.Struct(SchemaReader.physical(schema, ColumnMapping.NAME));
    for (ClusteringColumnInfo column : snapshot.getClusteringColumnInfos().orElse(List.of())) {
      if (!holds(now, List.of(column.getPhysicalColumn().getNames()))) {
        throw new InvalidArgumentException(
            "it is clustered by a column that would be dropped; change that first, with an engine such as Spark");
      }
    }
  }

  private static boolean holds(Type type, List<String> path) {
    if (path.isEmpty()) {
      return true;
    }
    List<Column> fields = type instanceof Type.Struct struct ? struct.fields() : List.of();
    return fields.stream()
        .filter(field -> field.name().equalsIgnoreCase(path.get(0)))
        .anyMatch(field -> holds(field.type(), path.subList(1, path.size())));
  }
}
