package dev.tarn.providers.gravitino;

import static java.util.Objects.requireNonNullElse;

import dev.tarn.api.ObjectKind;
import dev.tarn.api.SchemaDefinition;
import dev.tarn.api.error.UnsupportedException;
import dev.tarn.api.fileset.FilesetDefinition;
import dev.tarn.api.model.VersionDefinition;
import dev.tarn.api.table.PartitionInfo;
import dev.tarn.api.table.TableDefinition;
import dev.tarn.api.view.Query;
import dev.tarn.api.view.Representation;
import dev.tarn.api.view.ViewDefinition;
import dev.tarn.core.hive.FileFormat;
import dev.tarn.core.hive.HiveProperties;
import dev.tarn.core.hive.PartitionMapping;
import dev.tarn.core.hive.PartitionNames;
import dev.tarn.core.hive.TableMapping;
import dev.tarn.core.source.imports.Content;
import dev.tarn.core.source.imports.Details;
import dev.tarn.formats.delta.catalog.CatalogManaged;
import dev.tarn.json.Fields;
import dev.tarn.json.gravitino.GravitinoColumns;
import dev.tarn.json.gravitino.GravitinoFunctions;
import dev.tarn.json.gravitino.GravitinoLayouts;
import dev.tarn.storage.Location;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Function;

/** Reads Gravitino's objects. */
final class GravitinoContents {

  private GravitinoContents() {}

  /**
   * An object in a catalog.
   *
   * @param below gets a route below the object's own
   */
  static Details read(ObjectKind kind, Fields json, Function<String, Fields> below) {
    String comment = json.optionalText("comment");
    Map<String, String> properties = json.properties("properties");
    properties.remove("gravitino.identifier");
    if (kind == ObjectKind.TABLE) {
      return table(json, properties, below);
    }
    if (kind == ObjectKind.SCHEMA) {
      return Details.of(new Content.Schema(new SchemaDefinition(comment, properties, null)));
    }
    if (kind == ObjectKind.VIEW) {
      return Details.of(new Content.View(new ViewDefinition(query(json), comment, properties)));
    }
    if (kind == ObjectKind.FUNCTION) {
      return Details.of(new Content.Function(GravitinoFunctions.read(json)));
    }
    if (kind == ObjectKind.FILESET) {
      return Details.of(
          new Content.Fileset(
              new FilesetDefinition(false, named(json, "storageLocation"), comment, properties)));
    }
    if (kind == ObjectKind.MODEL) {
      return Details.of(new Content.Model(comment, properties, versions(below)));
    }
    throw new UnsupportedException(
        "A native catalog holds no topics. Register its brokers as a kafka catalog.");
  }

  private static Details table(
      Fields json, Map<String, String> properties, Function<String, Fields> below) {
    String location = properties.remove("location");
    String format = properties.remove("format");
    String own =
        TableMapping.foreignFormat(properties)
            .orElse(
                format != null
                    ? format
                    : properties.containsKey(HiveProperties.SERDE) ? FileFormat.OTHER : "")
            .toLowerCase(Locale.ROOT);
    if (location == null || own.isEmpty() || own.matches("(iceberg|paimon).*")) {
      return Details.of(
          Content.Elsewhere.at(
              location,
              "Gravitino's API does not tell enough to open it. Import an Iceberg or a Paimon table from the catalog behind Gravitino, before this import. Register a database as a federated catalog."));
    }
    if ("true".equalsIgnoreCase(properties.get("transactional"))) {
      throw new UnsupportedException(
          "It is a transactional (ACID) table, and Tarn keeps none of Hive's transactions.");
    }
    if (own.equals("delta") && properties.containsKey(HiveProperties.SERDE)) {
      return Details.of(
          Content.Table.at(
              own,
              Location.parseLiteral(properties.getOrDefault(HiveProperties.PATH, location)),
              null));
    }
    TableDefinition table =
        new TableDefinition(
            own,
            location,
            GravitinoColumns.read(json),
            GravitinoLayouts.read(json),
            json.optionalText("comment"),
            properties);
    if (CatalogManaged.isDeclared(table)) {
      throw new UnsupportedException(
          "Its catalog decides its commits. Import it through Unity Catalog's API.");
    }
    Details details = Details.of(Content.Table.of(HiveProperties.external(table), null));
    return HiveProperties.isHive(table) && !table.layout().partitioning().isEmpty()
        ? details.withPartitions(
            () ->
                below.apply("/partitions?details=true").objects("partitions").stream()
                    .map(each -> partition(table, each)))
        : details;
  }

  private static PartitionInfo partition(TableDefinition table, Fields json) {
    List<String> values =
        json.objects("values").stream()
            .map(value -> requireNonNullElse(value.optionalText("value"), PartitionNames.NULL))
            .toList();
    if (values.size() != table.layout().partitionColumns().size()) {
      throw json.invalid("values", "must have one for each partition column");
    }
    return new PartitionInfo(
        PartitionNames.of(table.layout().partitionColumns(), values),
        PartitionMapping.definition(
            TableMapping.keys(table), values, json.properties("properties")));
  }

  private static Query query(Fields json) {
    String schema = requireNonNullElse(json.optionalText("defaultSchema"), "");
    return Query.of(
            GravitinoColumns.read(json),
            json.objects("representations").stream()
                .map(each -> new Representation(each.text("dialect"), each.text("sql")))
                .toList())
        .withDefaults(
            json.optionalText("defaultCatalog"),
            schema.isEmpty() ? List.of() : List.of(schema.split(":", -1)));
  }

  private static List<Content.Model.Version> versions(Function<String, Fields> below) {
    return below.apply("/versions").items("versions", (number, at) -> number.asInt()).stream()
        .map(number -> below.apply("/versions/" + number).object("modelVersion"))
        .map(
            json ->
                new Content.Model.Version(
                    json.integer("version"),
                    new VersionDefinition(
                        named(json, "uri"),
                        json.texts("aliases"),
                        json.optionalText("comment"),
                        json.properties("properties"),
                        false)))
        .toList();
  }

  /** Newer servers have several, by name, where older ones have one. */
  private static Map<String, String> named(Fields json, String field) {
    return json.has(field + "s")
        ? json.properties(field + "s")
        : Map.of(FilesetDefinition.UNNAMED, json.text(field));
  }
}
