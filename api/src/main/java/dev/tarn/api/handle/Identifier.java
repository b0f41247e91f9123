package dev.tarn.api.handle;

import static java.util.Objects.requireNonNull;

import dev.tarn.api.Name;
import java.util.List;
import java.util.stream.Stream;

/**
 * The name of a table or a view within its catalog.
 *
 * @param schema the levels of its schema; more than one if that is nested
 */
public record Identifier(List<String> schema, String name) {
  public Identifier {
    schema = List.copyOf(schema);
    requireNonNull(name, "name");
  }

  public static Identifier create(String database, String name) {
    return new Identifier(List.of(database), name);
  }

  /** The levels of a schema, then the object's own name. */
  public static Identifier of(String first, String second, String... more) {
    List<String> parts = Stream.concat(Stream.of(first, second), Stream.of(more)).toList();
    return new Identifier(parts.subList(0, parts.size() - 1), parts.get(parts.size() - 1));
  }

  Name in(Name catalog) {
    return new Name(Stream.concat(catalog.parts().stream(), schema.stream()).toList()).child(name);
  }
}
