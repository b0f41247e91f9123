package dev.tarn.formats.paimon;

import dev.tarn.api.error.InvalidArgumentException;
import dev.tarn.api.table.Layout;
import dev.tarn.api.table.TableDefinition;
import dev.tarn.api.type.Column;
import dev.tarn.api.type.Expression;
import dev.tarn.json.Fields;
import dev.tarn.json.Json;
import dev.tarn.json.paimon.PaimonTypes;
import dev.tarn.storage.Location;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.paimon.CoreOptions;
import org.apache.paimon.schema.Schema;
import org.apache.paimon.types.DataField;

/** Paimon's schemas, to and from the neutral description of a table. */
public final class PaimonSchemas {
  /** Paimon's keys have no names, and one is needed to drop a key. */
  static final String KEY_NAME = "primary_key";

  private static final String BUCKET = "bucket";
  private static final String BUCKET_KEY = "bucket-key";

  private PaimonSchemas() {}

  public static TableDefinition describe(Schema schema, Location location) {
    Map<String, String> properties = new HashMap<>(schema.options());
    properties.remove(CoreOptions.PATH.key());
    List<Layout.Index> indexes =
        schema.primaryKeys().isEmpty()
            ? List.of()
            : List.of(
                new Layout.Index(
                    Layout.Index.Kind.PRIMARY_KEY,
                    KEY_NAME,
                    schema.primaryKeys().stream()
                        .map(key -> new Expression.Field(List.of(key)))
                        .toList()));
    String comment = schema.comment();
    return new TableDefinition(
        PaimonFormat.NAME,
        location.toString(),
        PaimonTypes.read(
            Fields.of(Json.object().set("fields", PaimonJson.write(schema.fields())), ""),
            "fields"),
        new Layout(
            schema.partitionKeys().stream().map(Expression::field).toList(),
            List.of(),
            distribution(schema),
            indexes),
        comment == null || comment.isEmpty() ? null : comment,
        properties);
  }

  /**
   * The schema of a new table.
   *
   * @throws InvalidArgumentException if Paimon cannot hold the definition exactly
   */
  public static Schema of(TableDefinition table) {
    Layout layout = table.layout();
    if (!layout.sortOrders().isEmpty()) {
      throw new InvalidArgumentException(
          "Paimon tables have no sort order. Rows are sorted by the primary key.");
    }
    if (layout.indexes().size() > 1
        || layout.indexes().stream()
            .anyMatch(index -> index.kind() != Layout.Index.Kind.PRIMARY_KEY)) {
      throw new InvalidArgumentException(
          "The only index that a Paimon table can have is one primary key.");
    }
    if (table.properties().containsKey(CoreOptions.PATH.key())) {
      throw new InvalidArgumentException(
          "Give a Paimon table a location in place of the property 'path'.");
    }
    List<String> partitions = names(layout.partitioning(), "partitioned");
    List<String> keys =
        layout.indexes().isEmpty() ? List.of() : names(layout.indexes().get(0).fields(), "keyed");
    Map<String, String> options = new HashMap<>(table.properties());
    distribute(layout.distribution(), defaultBucketKeys(keys, partitions), options);
    return PaimonFailures.explained(
        () -> new Schema(fields(table.columns()), partitions, keys, options, table.comment()));
  }

  static List<DataField> fields(List<Column> columns) {
    return PaimonTypes.write(columns)
        .valueStream()
        .map(field -> PaimonJson.read(field, DataField.class))
        .toList();
  }

  private static Layout.Distribution distribution(Schema schema) {
    String buckets = schema.options().getOrDefault(BUCKET, "").strip();
    String named = schema.options().getOrDefault(BUCKET_KEY, "");
    List<String> keys =
        named.isBlank()
            ? defaultBucketKeys(schema.primaryKeys(), schema.partitionKeys())
            : Stream.of(named.split(",", -1)).map(String::strip).toList();
    return buckets.matches("[1-9]\\d{0,8}")
        ? new Layout.Distribution(
            Layout.Distribution.Strategy.HASH,
            Integer.parseInt(buckets),
            keys.stream().map(Expression::field).toList())
        : Layout.Distribution.NONE;
  }

  private static void distribute(
      Layout.Distribution distribution, List<String> defaultKeys, Map<String, String> options) {
    if (distribution.strategy() == Layout.Distribution.Strategy.NONE) {
      return;
    }
    if (distribution.strategy() != Layout.Distribution.Strategy.HASH) {
      throw new InvalidArgumentException("Paimon distributes rows by hash only.");
    }
    List<String> keys = names(distribution.terms(), "bucketed");
    Map<String, String> implied = new HashMap<>();
    implied.put(BUCKET, Integer.toString(distribution.number() > 0 ? distribution.number() : -1));
    if (!keys.isEmpty() && !keys.equals(defaultKeys)) {
      implied.put(BUCKET_KEY, String.join(",", keys));
    }
    implied.forEach(
        (option, value) -> {
          if (!options.computeIfAbsent(option, absent -> value).equals(value)) {
            throw new InvalidArgumentException(
                "The property '%s' contradicts the table's distribution. Give only one of them."
                    .formatted(option));
          }
        });
  }

  private static List<String> defaultBucketKeys(List<String> keys, List<String> partitions) {
    return keys.stream().filter(key -> !partitions.contains(key)).toList();
  }

  private static List<String> names(List<? extends Expression> terms, String how) {
    List<String> names = new ArrayList<>();
    for (Expression term : terms) {
      if (!(term instanceof Expression.Field field) || field.path().size() != 1) {
        throw new InvalidArgumentException(
            "A Paimon table is %s by top-level columns as they are, not by '%s'."
                .formatted(how, term));
      }
      names.add(field.path().get(0));
    }
    return names;
  }
}
