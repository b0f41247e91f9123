package dev.tarn.formats.mirror;

import static java.util.Objects.requireNonNull;

import dev.tarn.formats.table.PartIds;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.IntSupplier;
import org.apache.iceberg.mapping.MappedField;
import org.apache.iceberg.mapping.MappedFields;
import org.apache.iceberg.mapping.NameMapping;
import org.apache.iceberg.mapping.NameMappingParser;
import org.jspecify.annotations.Nullable;

/**
 * Iceberg's name mapping as a tree that can grow: the id of each field, by the name that it has in
 * files.
 */
final class FieldIds {
  /** From here on an id is that of a field which only some file has. */
  static final int FIRST_SPARE = PartIds.END;

  private int id;
  private final Map<String, FieldIds> children = new LinkedHashMap<>();
  private final Map<Integer, String> namesById = new HashMap<>();

  private FieldIds(int id) {
    this.id = id;
  }

  static FieldIds empty() {
    return new FieldIds(-1);
  }

  static FieldIds parse(String json) {
    return empty().withAll(NameMappingParser.fromJson(json).asMappedFields());
  }

  int id() {
    return id;
  }

  Optional<FieldIds> child(String name) {
    return Optional.ofNullable(children.get(name));
  }

  /** Trino (as of 476) folds the names to lower case, and fails on two that are then the same. */
  boolean hasInOtherCase(String name) {
    return children.keySet().stream()
        .anyMatch(other -> other.equalsIgnoreCase(name) && !other.equals(name));
  }

  /** Adds a field, or gives it another id. */
  FieldIds put(String name, int childId) {
    FieldIds child = children.computeIfAbsent(name, absent -> new FieldIds(childId));
    child.id = childId;
    namesById.put(childId, name);
    return child;
  }

  String nameOf(int childId) {
    return requireNonNull(namesById.get(childId));
  }

  /** The ids of the fields below this, at any depth. */
  Set<Integer> ids() {
    Set<Integer> ids = new HashSet<>();
    for (FieldIds child : children.values()) {
      ids.add(child.id);
      ids.addAll(child.ids());
    }
    return ids;
  }

  /**
   * Names the fields that a file has and the table has not, since readers fail on a field that has
   * no id.
   */
  void cover(List<StoredField> fields) {
    int next = ids().stream().map(used -> used + 1).reduce(FIRST_SPARE, Math::max);
    cover(fields, new AtomicInteger(next)::getAndIncrement);
  }

  private void cover(List<StoredField> fields, IntSupplier unusedIds) {
    for (StoredField field : fields) {
      child(field.name())
          .orElseGet(() -> put(field.name(), unusedIds.getAsInt()))
          .cover(field.children(), unusedIds);
    }
  }

  NameMapping mapping() {
    return NameMapping.of(fields());
  }

  private MappedFields fields() {
    List<MappedField> fields = new ArrayList<>();
    children.forEach(
        (name, child) ->
            fields.add(
                MappedField.of(child.id, name, child.children.isEmpty() ? null : child.fields())));
    return MappedFields.of(fields);
  }

  private FieldIds withAll(@Nullable MappedFields fields) {
    if (fields != null) {
      for (MappedField field : fields.fields()) {
        put(field.names().iterator().next(), field.id()).withAll(field.nestedMapping());
      }
    }
    return this;
  }
}
