package dev.tarn.formats.delta;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.tarn.api.ColumnChange;
import dev.tarn.api.error.InvalidArgumentException;
import dev.tarn.api.error.UnsupportedException;
import dev.tarn.api.type.Column;
import dev.tarn.api.type.Position;
import dev.tarn.api.type.Type;
import dev.tarn.formats.delta.kernel.KernelChecks;
import io.delta.kernel.types.StructField;
import io.delta.kernel.types.StructType;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import java.util.function.BooleanSupplier;
import java.util.stream.Collectors;

/**
 * Applies changes to the schema in a log, such that every data file still reads. Kernel would
 * refuse them all for a table without column mapping, and has no way to add that in the same
 * commit.
 */
final class SchemaEdits {
  private static final String TYPE_CHANGES = "delta.typeChanges";

  private final SchemaField root;
  private final Set<SchemaField> partitions;
  private final BooleanSupplier hasFiles;
  private boolean mapped;
  private boolean noting;
  private long lastId;
  private boolean widened;

  SchemaEdits(String schema, List<String> partitionColumns, BooleanSupplier hasFiles) {
    this.root = SchemaField.root(schema);
    this.partitions = partitionColumns.stream().map(root::child).collect(Collectors.toSet());
    this.hasFiles = hasFiles;
  }

  /** Whether a change is possible only where fields have physical names. */
  static boolean needsMapping(ColumnChange change) {
    return change instanceof ColumnChange.RenameColumn
        || change instanceof ColumnChange.DropColumn
        || (change instanceof ColumnChange.AddColumn add
            && SchemaWriter.nameThatNeedsMapping(List.of(add.column())).isPresent());
  }

  /** Starts column mapping. A field's physical name and id are those that its files already use. */
  void startMapping() {
    mapped = true;
    noteIds();
    root.structFields()
        .forEach(
            field -> {
              field.metadata.set(ColumnMapping.FIELD_ID, field.metadata.remove(FileIds.NOTE));
              field.metadata.put(ColumnMapping.PHYSICAL_NAME, field.name);
            });
  }

  /** Goes on without column mapping. If the table notes ids, every field is to have one. */
  void continueUnmapped() {
    noting = root.structFields().anyMatch(field -> field.metadata.has(FileIds.NOTE));
    if (noting) {
      noteIds();
    }
  }

  private void noteIds() {
    FileIds.dropRepeated(root);
    lastId =
        root.structFields()
            .mapToLong(field -> field.metadata.path(FileIds.NOTE).asLong())
            .reduce(lastId, Math::max);
    root.structFields()
        .filter(field -> !field.metadata.has(FileIds.NOTE))
        .forEach(field -> field.metadata.put(FileIds.NOTE, ++lastId));
  }

  /** Goes on with column mapping, whose ids are never used twice. */
  void continueMapping(long highestIdEver) {
    mapped = true;
    lastId =
        root.structFields()
            .mapToLong(field -> field.metadata.path(ColumnMapping.FIELD_ID).asLong())
            .reduce(highestIdEver, Math::max);
  }

  /** The highest id of column mapping, or 0 without it. */
  long lastId() {
    return mapped ? lastId : 0;
  }

  /** Whether readers now have to widen what some files store. */
  boolean widened() {
    return widened;
  }

  String schema() {
    if (partitions.containsAll(root.children)) {
      throw new InvalidArgumentException(
          "only partition columns would be left, and Delta needs one that is not");
    }
    return root.spelling().toString();
  }

  /** Applies a change whose path the core has checked. */
  void apply(ColumnChange change) {
    List<String> path = change.path();
    SchemaField holder = find(path.subList(0, path.size() - 1));
    if (change instanceof ColumnChange.AddColumn add) {
      add(holder, add);
      return;
    }
    SchemaField field = find(path);
    if (change instanceof ColumnChange.DropColumn) {
      holder.children.remove(field);
    } else if (change instanceof ColumnChange.RenameColumn rename) {
      if (field.metadata.has("__COLLATIONS")) {
        throw refusal(path, "has a collation; rename it with an engine such as Spark");
      }
      requireUnused(holder, field, rename.newName(), path);
      field.name = rename.newName();
    } else if (change instanceof ColumnChange.MoveColumn move) {
      holder.children.remove(field);
      insert(holder, field, move.position());
    } else if (change instanceof ColumnChange.UpdateColumnType update) {
      retype(field, update.type(), path);
    } else if (change instanceof ColumnChange.UpdateColumnNullability update) {
      if (!update.nullable() && hasFiles.getAsBoolean()) {
        throw refusal(path, "may hold nulls already, so only an empty table can make it NOT NULL");
      }
      field.nullable = update.nullable();
    } else if (change instanceof ColumnChange.UpdateColumnComment update) {
      field.metadata.remove("comment");
      if (update.comment() != null) {
        field.metadata.put("comment", update.comment());
      }
    } else if (change instanceof ColumnChange.UpdateColumnDefault update
        && update.value() == null) {
      field.metadata.remove("CURRENT_DEFAULT");
    } else {
      throw new UnsupportedException(
          "column %s would have a default value or auto-increment, which takes an engine such as Spark"
              .formatted(String.join(".", path)));
    }
  }

  private SchemaField find(List<String> path) {
    SchemaField field = root;
    for (String name : path) {
      field = field.child(name);
    }
    return field;
  }

  private void add(SchemaField holder, ColumnChange.AddColumn add) {
    Column column = add.column();
    SchemaField field = SchemaField.of(column, json(SchemaWriter.field(add.parent(), column)));
    requireUnused(holder, field, column.name(), add.path());
    if (!column.nullable() && hasFiles.getAsBoolean()) {
      throw refusal(add.path(), "would be null in the rows that are there; add it as nullable");
    }
    if (mapped) {
      // Any name that was ever a physical one would bring a dropped field's values back.
      map(field, "col-" + UUID.randomUUID());
      field.structFields().forEach(nested -> map(nested, "col-" + UUID.randomUUID()));
    }
    insert(holder, field, add.position());
    if (noting) {
      noteIds();
    }
  }

  private void map(SchemaField field, String physicalName) {
    field.metadata.put(ColumnMapping.FIELD_ID, ++lastId);
    field.metadata.put(ColumnMapping.PHYSICAL_NAME, physicalName);
  }

  private static void insert(SchemaField holder, SchemaField field, Position position) {
    holder.children.add(position.indexAmong(holder.childNames()), field);
  }

  private void retype(SchemaField field, Type to, List<String> path) {
    Type from = field.type();
    if (!field.children.isEmpty()) {
      if (!from.toString().equals(to.toString())) {
        throw refusal(path, "is " + from + "; change a nested type's fields one by one");
      }
      return;
    }
    if (StringLengths.isText(from) && holdsAllText(to, from)) {
      field.retype(to, field.spelling());
      return;
    }
    StructField wider = kernelField(to, path);
    if (StringLengths.isText(from)
        || !KernelChecks.canWiden(kernelField(from, path).getDataType(), wider.getDataType())) {
      throw refusal(
          path,
          "is %s, which Delta cannot widen to %s; add a column, and copy the values"
              .formatted(from, to));
    }
    if (from.equals(Type.FLOAT) && partitions.contains(field)) {
      throw refusal(path, "is a partition, whose values are text and would differ as " + to);
    }
    String spelled = json(wider).path("type").asText();
    recordWidening(path, field.spelling().asText(), spelled);
    field.retype(to, TextNode.valueOf(spelled));
  }

  private static StructField kernelField(Type type, List<String> path) {
    int last = path.size() - 1;
    return SchemaWriter.field(path.subList(0, last), Column.of(path.get(last), type));
  }

  private static JsonNode json(StructField field) {
    return SchemaReader.parse(new StructType().add(field).toJson()).at("/fields/0");
  }

  /** A CHAR is padded to its length, so no other length holds the same values. */
  private static boolean holdsAllText(Type to, Type from) {
    return to.equals(Type.STRING)
        || (to instanceof Type.Sized wider
            && wider.kind() == Type.Kind.VARCHAR
            && from instanceof Type.Sized sized
            && wider.length() >= sized.length());
  }

  /** The protocol wants each widening noted at the nearest field of a struct. */
  private void recordWidening(List<String> path, String from, String to) {
    List<String> owner = new ArrayList<>(path);
    while (!find(owner.subList(0, owner.size() - 1)).isStruct()) {
      owner.remove(owner.size() - 1);
    }
    ObjectNode note = find(owner).metadata.withArrayProperty(TYPE_CHANGES).addObject();
    note.put("fromType", from).put("toType", to);
    if (owner.size() < path.size()) {
      note.put("fieldPath", String.join(".", path.subList(owner.size(), path.size())));
    }
    widened = true;
  }

  private static void requireUnused(
      SchemaField holder, SchemaField field, String name, List<String> path) {
    for (SchemaField other : holder.children) {
      if (other != field && Columns.fold(other.name).equals(Columns.fold(name))) {
        throw refusal(
            path, "would have the name of '%s', as Delta ignores case".formatted(other.name));
      }
    }
  }

  private static InvalidArgumentException refusal(List<String> path, String problem) {
    return new InvalidArgumentException("column " + String.join(".", path) + " " + problem);
  }
}
