package dev.tarn.core.hive;

import dev.tarn.api.SchemaDefinition;
import dev.tarn.api.SchemaInfo;
import dev.tarn.storage.Location;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A metastore's {@code Database}, and the schema that it is. */
public record HiveDatabase(
    String name,
    @Nullable String description,
    @Nullable String location,
    Map<String, String> parameters) {
  public HiveDatabase {
    parameters = HiveProperties.copy(parameters);
  }

  /** A schema's folder is its property {@code location}, or else its storage root. */
  public static HiveDatabase of(String name, SchemaDefinition schema) {
    Map<String, String> parameters = new HashMap<>(schema.properties());
    String location = parameters.remove(HiveProperties.LOCATION);
    return new HiveDatabase(
        name,
        schema.comment(),
        HiveProperties.toHadoop(location != null ? location : schema.storageRoot()),
        parameters);
  }

  /**
   * A native schema.
   *
   * @param folder where clients put the folders that they name after its tables
   */
  public static HiveDatabase of(SchemaInfo schema, Location folder) {
    Map<String, String> properties = new HashMap<>(schema.properties());
    properties.put(HiveProperties.LOCATION, folder.toString());
    return of(
        HiveNames.fold(schema.name().last()),
        new SchemaDefinition(schema.comment(), properties, null));
  }

  public SchemaDefinition toDefinition() {
    Map<String, String> properties = new HashMap<>(parameters);
    properties.compute(HiveProperties.LOCATION, (key, old) -> HiveProperties.fromHadoop(location));
    return new SchemaDefinition("".equals(description) ? null : description, properties, null);
  }
}
