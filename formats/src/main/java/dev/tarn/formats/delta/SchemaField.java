package dev.tarn.formats.delta;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.tarn.api.type.Column;
import dev.tarn.api.type.Type;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/**
 * A place in a log's schema that can be edited, and that keeps whatever else its writers put there.
 * An array's element and a map's key and value are fields too, but their metadata is not written.
 */
final class SchemaField {
  final ObjectNode metadata;
  final List<SchemaField> children = new ArrayList<>();
  String name;
  boolean nullable;

  private final Type original;
  private Type type;
  private JsonNode spelling;

  private SchemaField(
      String name, boolean nullable, JsonNode metadata, Type type, JsonNode spelling) {
    this.name = name;
    this.nullable = nullable;
    this.metadata =
        metadata instanceof ObjectNode object ? object : JsonNodeFactory.instance.objectNode();
    this.type = type;
    this.spelling = spelling;
    if (type instanceof Type.Struct struct) {
      for (Column field : struct.fields()) {
        children.add(of(field, spelling.path("fields").path(children.size())));
      }
    } else if (type instanceof Type.ArrayOf array) {
      addPart("element", array.containsNull(), array.element());
    } else if (type instanceof Type.MapOf map) {
      addPart("key", false, map.key());
      addPart("value", map.valueContainsNull(), map.value());
    }
    this.original = type();
  }

  /** The struct that a whole schema is. */
  static SchemaField root(String schema) {
    return new SchemaField(
        "",
        false,
        JsonNodeFactory.instance.objectNode(),
        new Type.Struct(SchemaReader.logical(schema)),
        SchemaReader.parse(schema));
  }

  /** A struct's field, from both of its descriptions. */
  static SchemaField of(Column column, JsonNode json) {
    return new SchemaField(
        column.name(), column.nullable(), json.path("metadata"), column.type(), json.path("type"));
  }

  SchemaField child(String name) {
    return children.get(childNames().indexOf(name));
  }

  List<String> childNames() {
    return children.stream().map(child -> child.name).toList();
  }

  boolean isStruct() {
    return type instanceof Type.Struct;
  }

  /** The fields of structs, at any depth below this. */
  Stream<SchemaField> structFields() {
    return children.stream()
        .flatMap(
            child ->
                isStruct()
                    ? Stream.concat(Stream.of(child), child.structFields())
                    : child.structFields());
  }

  /** The type as it has been edited, without ids and comments. */
  Type type() {
    if (isStruct()) {
      return new Type.Struct(
          children.stream()
              .map(child -> Column.of(child.name, child.type()).withNullable(child.nullable))
              .toList());
    }
    if (children.isEmpty()) {
      return type;
    }
    SchemaField last = children.get(children.size() - 1);
    return type instanceof Type.ArrayOf
        ? new Type.ArrayOf(Column.NO_ID, last.type(), last.nullable)
        : new Type.MapOf(
            Column.NO_ID, children.get(0).type(), Column.NO_ID, last.type(), last.nullable);
  }

  /** Gives a field that holds no others another such type. */
  void retype(Type type, JsonNode spelling) {
    this.type = type;
    this.spelling = spelling;
  }

  /** The type as a log spells it. */
  JsonNode spelling() {
    if (children.isEmpty()) {
      return spelling;
    }
    ObjectNode json = spelling.deepCopy();
    if (isStruct()) {
      boolean root = name.isEmpty();
      json.putArray("fields").addAll(children.stream().map(child -> child.toJson(root)).toList());
    } else {
      children.forEach(child -> json.set(child.name + "Type", child.spelling()));
      json.put(
          type instanceof Type.ArrayOf ? "containsNull" : "valueContainsNull",
          children.get(children.size() - 1).nullable);
    }
    return json;
  }

  private JsonNode toJson(boolean topLevel) {
    // The record of lengths repeats the whole type, so any change inside outdates it.
    if ((topLevel || metadata.has(StringLengths.KEY)) && !type().equals(original)) {
      metadata.remove(StringLengths.KEY);
      StringLengths.record(type()).ifPresent(lengths -> metadata.put(StringLengths.KEY, lengths));
    }
    ObjectNode json = JsonNodeFactory.instance.objectNode().put("name", name);
    json.set("type", spelling());
    return json.put("nullable", nullable).set("metadata", metadata);
  }

  private void addPart(String part, boolean nullable, Type type) {
    children.add(
        new SchemaField(
            part,
            nullable,
            JsonNodeFactory.instance.objectNode(),
            type,
            spelling.path(part + "Type")));
  }
}
