package dev.tarn.formats.delta;

import com.fasterxml.jackson.databind.JsonNode;
import dev.tarn.api.error.InvalidArgumentException;
import dev.tarn.api.type.Column;
import dev.tarn.api.type.Type;
import dev.tarn.core.format.Widening;
import dev.tarn.formats.delta.kernel.LoggedMetadata;
import dev.tarn.formats.table.Restore;
import dev.tarn.formats.table.RestoredColumns;
import io.delta.kernel.Snapshot;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;

/** Checks that the files of an earlier version suit the metadata that a table has now. */
final class MetadataDrift {
  private static final String CONSTRAINT = "delta.constraints.";
  private static final List<String> COLUMN_RULES =
      List.of("delta.generationExpression", "delta.invariants");

  /** A number for each name that data files have for a field, since Delta need give it no id. */
  private final Map<String, Integer> ids = new HashMap<>();

  private MetadataDrift() {}

  /**
   * Gives the columns that have been dropped since.
   *
   * @throws InvalidArgumentException if the files would read wrongly, or may break a newer rule
   */
  static List<String> check(Snapshot then, Snapshot now) {
    long version = then.getVersion();
    MetadataDrift drift = new MetadataDrift();
    List<Column> before = drift.identified(then);
    List<Column> after = drift.identified(now);
    boolean widens = Boolean.parseBoolean(now.getTableProperties().get("delta.enableTypeWidening"));
    List<String> dropped =
        RestoredColumns.check(
            version,
            before,
            after,
            (from, to) ->
                from instanceof Type.Sized
                    ? Widening.keepsValues(from, to)
                    : widens && RestoredColumns.isPromotion(from, to));
    if (!dropped.isEmpty() && ColumnMapping.of(now.getTableProperties()) == ColumnMapping.NONE) {
      // A later column of the same name would be given the old values.
      throw Restore.unfit(version, "its column %s has been removed".formatted(dropped.get(0)));
    }
    if (!partitions(then, before).equals(partitions(now, after))) {
      throw Restore.unfit(version, "its partition columns have changed");
    }
    Set<String> newer = rules(now);
    newer.removeAll(rules(then));
    if (!newer.isEmpty()) {
      throw Restore.unfit(version, "it has been given the rule " + newer.iterator().next());
    }
    return dropped;
  }

  private static Set<Integer> partitions(Snapshot snapshot, List<Column> columns) {
    Set<Integer> ids = new HashSet<>();
    Partitioning.of(columns, snapshot.getPartitionColumnNames())
        .partitions(columns)
        .forEach(column -> ids.add(column.id()));
    return ids;
  }

  private static Set<String> rules(Snapshot snapshot) {
    Set<String> rules = new HashSet<>();
    snapshot
        .getTableProperties()
        .forEach(
            (key, condition) -> {
              if (key.toLowerCase(Locale.ROOT).startsWith(CONSTRAINT)) {
                rules.add("CHECK (" + condition + ")");
              }
            });
    JsonNode schema = SchemaReader.parse(LoggedMetadata.of(snapshot).schema());
    COLUMN_RULES.forEach(key -> rules.addAll(schema.findValuesAsText(key)));
    return rules;
  }

  private List<Column> identified(Snapshot snapshot) {
    String schema = LoggedMetadata.of(snapshot).schema();
    return identified(
        SchemaReader.logical(schema),
        SchemaReader.physical(schema, ColumnMapping.of(snapshot.getTableProperties())));
  }

  private List<Column> identified(List<Column> logical, List<Column> stored) {
    return IntStream.range(0, logical.size())
        .mapToObj(
            i ->
                logical
                    .get(i)
                    .withType(identified(logical.get(i).type(), stored.get(i).type()))
                    .withId(ids.computeIfAbsent(stored.get(i).name(), name -> ids.size())))
        .toList();
  }

  private Type identified(Type logical, Type stored) {
    if (logical instanceof Type.Struct struct) {
      return new Type.Struct(identified(struct.fields(), ((Type.Struct) stored).fields()));
    }
    if (logical instanceof Type.ArrayOf array) {
      return new Type.ArrayOf(
          Column.NO_ID,
          identified(array.element(), ((Type.ArrayOf) stored).element()),
          array.containsNull());
    }
    if (logical instanceof Type.MapOf map) {
      return new Type.MapOf(
          Column.NO_ID,
          identified(map.key(), ((Type.MapOf) stored).key()),
          Column.NO_ID,
          identified(map.value(), ((Type.MapOf) stored).value()),
          map.valueContainsNull());
    }
    return logical;
  }
}
