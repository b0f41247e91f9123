package dev.tarn.formats.delta;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.tarn.api.rows.Row;
import dev.tarn.api.type.Column;
import dev.tarn.api.type.Type;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** The statistics of one data file, by which readers skip it. */
final class FileStatistics {
  private final List<Leaf> leaves = new ArrayList<>();
  private long rows;

  /** Covers the first {@code limit} leaves. An array or a map is one; a struct has its fields. */
  FileStatistics(List<Column> columns, int limit) {
    collect(columns, List.of(), List.of(), limit);
  }

  void add(Row row) {
    rows++;
    for (Leaf leaf : leaves) {
      leaf.add(row);
    }
  }

  String toJson() {
    ObjectNode json = JsonNodeFactory.instance.objectNode().put("numRecords", rows);
    ObjectNode minimums = json.putObject("minValues");
    ObjectNode maximums = json.putObject("maxValues");
    ObjectNode nulls = json.putObject("nullCount");
    for (Leaf leaf : leaves) {
      leaf.bounds.lower().ifPresent(bound -> leaf.set(minimums, bound));
      leaf.bounds.upper().ifPresent(bound -> leaf.set(maximums, bound));
      leaf.set(nulls, json.numberNode(leaf.nulls));
    }
    return json.toString();
  }

  private void collect(
      List<Column> fields, List<String> names, List<Integer> positions, int limit) {
    for (int i = 0; i < fields.size() && leaves.size() < limit; i++) {
      Column field = fields.get(i);
      if (field.type() instanceof Type.Struct struct) {
        collect(struct.fields(), with(names, field.name()), with(positions, i), limit);
      } else {
        leaves.add(new Leaf(with(names, field.name()), with(positions, i)));
      }
    }
  }

  private static <T> List<T> with(List<T> list, T last) {
    return Stream.concat(list.stream(), Stream.of(last)).toList();
  }

  private static final class Leaf {
    private final List<String> names;
    private final int[] positions;
    private final Bounds bounds = new Bounds();
    private long nulls;

    Leaf(List<String> names, List<Integer> positions) {
      this.names = names;
      this.positions = positions.stream().mapToInt(Integer::intValue).toArray();
    }

    void add(Row row) {
      Object value = row;
      for (int position : positions) {
        value = ((Row) value).get(position);
        if (value == null) {
          nulls++;
          return;
        }
      }
      bounds.add(value);
    }

    void set(ObjectNode root, JsonNode value) {
      ObjectNode parent = root;
      for (String name : names.subList(0, names.size() - 1)) {
        parent = parent.withObjectProperty(name);
      }
      parent.set(names.get(names.size() - 1), value);
    }
  }
}
