package dev.tarn.server.protocol.gravitino;

import dev.tarn.api.Name;
import dev.tarn.api.ObjectInfo;
import dev.tarn.api.ObjectKind;
import dev.tarn.api.SchemaInfo;
import dev.tarn.api.error.AlreadyExistsException;
import dev.tarn.api.error.InvalidArgumentException;
import dev.tarn.server.http.Call;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import java.util.regex.Pattern;

/** Gravitino's names, in which a nested schema is one name with colons, as in {@code a:b}. */
final class GravitinoNames {
  private static final String SEPARATOR = ":";
  private static final Pattern METALAKE = Pattern.compile("\\w{1,64}");
  private static final Pattern CATALOG = Pattern.compile("\\w[\\w-]{0,63}");
  private static final Pattern OTHER = Pattern.compile("\\w[\\w/=-]{0,63}");

  private GravitinoNames() {}

  static String metalake(Call call) {
    return call.segment("metalake");
  }

  static Name catalog(Call call) {
    return Name.of(metalake(call), call.segment("catalog"));
  }

  /** The object in a schema that the path's segment of this name gives. */
  static Name member(Call call, String segment) {
    return schema(call).child(call.segment(segment));
  }

  static Name schema(Call call) {
    return schema(call, call.segment("schema"));
  }

  static Name schema(Call call, String spelled) {
    List<String> parts = new ArrayList<>(catalog(call).parts());
    parts.addAll(levels(spelled));
    return new Name(parts);
  }

  static List<String> levels(String schema) {
    return List.of(schema.split(SEPARATOR, -1));
  }

  static String join(List<String> levels) {
    return String.join(SEPARATOR, levels);
  }

  /** The name of the object that the request's body is to create in a schema. */
  static Name newMember(Call call, ObjectKind kind) {
    return schema(call).child(checkNew(kind, call.body().text("name")));
  }

  /** Clients expect the exception for the kind that wanted a name, whichever kind has it. */
  static <T> T taking(ObjectKind kind, Supplier<T> work) {
    try {
      return work.get();
    } catch (AlreadyExistsException e) {
      throw new AlreadyExistsException(kind, e.name(), e.getMessage());
    }
  }

  /** A schema with a colon in its own name cannot be told from a nested one. */
  static boolean canSpell(SchemaInfo schema) {
    return !schema.name().last().contains(SEPARATOR);
  }

  static String spell(ObjectInfo object) {
    return object instanceof SchemaInfo ? schemaPath(object.name()) : object.name().last();
  }

  /** Returns {@code name}, if a new object of this kind may have it. */
  static String checkNew(ObjectKind kind, String name) {
    return switch (kind) {
      case METALAKE -> notReserved(matching(name, METALAKE, "or underscores"));
      case CATALOG ->
          notReserved(matching(name, CATALOG, "or underscores, and after the first also hyphens"));
      // Their sources have rules of their own, and dots are usual in the names of topics.
      case TOPIC, PARTITION -> name;
      case TAG, POLICY -> name;
      case SCHEMA,
          TABLE,
          VIEW,
          COLUMN,
          FILESET,
          FUNCTION,
          MODEL,
          MODEL_VERSION,
          CREDENTIAL,
          EXTERNAL_LOCATION,
          TAGGING,
          BINDING,
          STATISTICS,
          JOB,
          USER,
          GROUP,
          ROLE,
          TOKEN,
          GRANT,
          STORE ->
          matching(name, OTHER, "or underscores, and after the first also - / =");
    };
  }

  static String schemaPath(Name schema) {
    return join(schema.parts().subList(2, schema.size()));
  }

  private static String matching(String name, Pattern rule, String alphabet) {
    if (!rule.matcher(name).matches()) {
      throw new InvalidArgumentException(
          "The name '%s' must be 1 to 64 ASCII letters, digits %s.".formatted(name, alphabet));
    }
    return name;
  }

  private static String notReserved(String name) {
    if (name.equalsIgnoreCase("system")) {
      throw new InvalidArgumentException("The name '" + name + "' is reserved. Choose another.");
    }
    return name;
  }
}
