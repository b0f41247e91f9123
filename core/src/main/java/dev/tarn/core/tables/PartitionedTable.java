package dev.tarn.core.tables;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tarn.api.Name;
import dev.tarn.api.ObjectKind;
import dev.tarn.api.error.InvalidArgumentException;
import dev.tarn.api.error.UnsupportedException;
import dev.tarn.api.table.PartitionDefinition;
import dev.tarn.api.table.PartitionInfo;
import dev.tarn.api.type.Column;
import dev.tarn.core.hive.FileFormat;
import dev.tarn.core.hive.HiveProperties;
import dev.tarn.core.hive.PartitionMapping;
import dev.tarn.core.hive.PartitionNames;
import dev.tarn.core.hive.PartitionOrder;
import dev.tarn.core.hive.TableMapping;
import dev.tarn.core.objects.Node;
import dev.tarn.core.objects.Tree;
import dev.tarn.core.store.StoredPartition;
import dev.tarn.core.store.body.TableBody;
import dev.tarn.storage.Location;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** A native table, and the way between its partitions as callers and as the store have them. */
final class PartitionedTable {
  /** A metastore's limit, which also keeps a name within what PostgreSQL can index. */
  private static final int MAX_NAME_BYTES = 767;

  private final Node node;
  private final TableBody body;
  private final Location location;
  private final List<Column> keys;
  private final List<String> keyNames;
  private @Nullable PartitionMapping mapping;

  PartitionedTable(Node node) {
    this.node = node;
    this.body = node.body(TableBody.class);
    this.location = body.location();
    this.keys = TableMapping.keys(body.state().definition());
    this.keyNames = keys.stream().map(Column::name).toList();
  }

  /**
   * A table whose partitions are on record, or one of plain files, whose partitions are its
   * folders.
   */
  static PartitionedTable readable(Tree tree, Name name) {
    PartitionedTable table = new PartitionedTable(tree.member(ObjectKind.TABLE, name));
    if (!FileFormat.isKnown(table.body.variant())) {
      throw new UnsupportedException(
          "%s has the format %s, which keeps its partitions by itself. Only a Hive table has a list of them."
              .formatted(table.node.title(), table.body.variant()));
    }
    return table;
  }

  static PartitionedTable hive(Tree tree, Name name) {
    PartitionedTable table = readable(tree, name);
    if (!table.isHive()) {
      throw new UnsupportedException(
          "%s is only a folder of files, so Tarn records no partitions or statistics of Hive's for it. Create it with the property '%s' to make it a Hive table."
              .formatted(table.node.title(), HiveProperties.TYPE));
    }
    return table;
  }

  boolean isHive() {
    return HiveProperties.isHive(body.state().definition());
  }

  Node node() {
    return node;
  }

  UUID id() {
    return node.id();
  }

  TableBody body() {
    return body;
  }

  Location location() {
    return location;
  }

  List<Column> keys() {
    return keys;
  }

  PartitionMapping mapping() {
    if (mapping == null) {
      mapping = new PartitionMapping(TableMapping.toHive(node.asTable()));
    }
    return mapping;
  }

  /** The name that the store has for one that a caller spelled, if it can be one at all. */
  Optional<String> canonical(String name) {
    return PartitionNames.parse(keyNames, name).map(values -> PartitionNames.of(keyNames, values));
  }

  String nameOf(PartitionDefinition partition) {
    return PartitionNames.of(
        keyNames, PartitionMapping.values(node.name().display(), keyNames, partition));
  }

  PartitionInfo describe(StoredPartition partition) {
    Map<String, String> properties = new HashMap<>(partition.properties());
    properties.put(HiveProperties.LOCATION, partition.location(location).toString());
    return new PartitionInfo(
        partition.name(),
        PartitionMapping.definition(keys, PartitionNames.values(partition.name()), properties));
  }

  /** A partition with no location lies in the folder of its name. */
  StoredPartition stored(PartitionDefinition partition) {
    Map<String, String> properties = new HashMap<>(partition.properties());
    String name = nameOf(partition);
    String chosen = properties.remove(HiveProperties.LOCATION);
    return stored(
        name, chosen == null ? location.resolve(name) : Location.parse(chosen), properties);
  }

  StoredPartition stored(String name, Location place, Map<String, String> properties) {
    List<String> values = PartitionNames.values(name);
    for (int i = 0; i < keys.size(); i++) {
      Column key = keys.get(i);
      if (!values.get(i).equals(PartitionNames.NULL)
          && !PartitionOrder.isValue(PartitionOrder.key(key.type(), values.get(i)))) {
        throw new InvalidArgumentException(
            "Table %s cannot have the partition %s: '%s' is no value of the column '%s', which is %s."
                .formatted(node.name().display(), name, values.get(i), key.name(), key.type()));
      }
    }
    String folder = StoredPartition.folderOf(location, place);
    if (name.getBytes(UTF_8).length > MAX_NAME_BYTES
        || folder.getBytes(UTF_8).length > Location.MAX_LENGTH) {
      throw new InvalidArgumentException(
          "A partition of %s may have at most %s bytes in its name, and %s in its location."
              .formatted(node.name().display(), MAX_NAME_BYTES, Location.MAX_LENGTH));
    }
    return new StoredPartition(
        id(), name, PartitionOrder.key(keys.get(0).type(), values.get(0)), folder, properties);
  }
}
