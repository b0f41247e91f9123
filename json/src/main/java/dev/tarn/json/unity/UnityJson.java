package dev.tarn.json.unity;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.tarn.api.Audit;
import dev.tarn.api.CatalogInfo;
import dev.tarn.api.Name;
import dev.tarn.api.SchemaInfo;
import dev.tarn.api.fileset.FilesetInfo;
import dev.tarn.api.model.ModelInfo;
import dev.tarn.api.model.ModelVersion;
import dev.tarn.api.model.VersionDefinition;
import dev.tarn.api.table.TableInfo;
import dev.tarn.api.view.ViewInfo;
import dev.tarn.json.Json;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** Objects in the shapes of Unity Catalog's REST API, nulls included. */
public final class UnityJson {
  /** The formats that {@code data_source_format} can name. */
  public static final List<String> FORMATS =
      List.of("DELTA", "PARQUET", "ORC", "JSON", "CSV", "AVRO", "TEXT");

  private UnityJson() {}

  public static ObjectNode catalog(CatalogInfo catalog) {
    ObjectNode json =
        Json.object().put("name", catalog.name().last()).put("comment", catalog.comment());
    json.set("properties", Json.object(catalog.properties()));
    return audit(json, catalog.audit())
        .put("id", catalog.id().toString())
        .put("storage_root", catalog.storageRoot())
        .put("storage_location", catalog.storageRoot());
  }

  public static ObjectNode schema(SchemaInfo schema) {
    ObjectNode json =
        Json.object()
            .put("name", schema.name().last())
            .put("catalog_name", schema.name().prefix(2).last())
            .put("comment", schema.comment());
    json.set("properties", Json.object(schema.properties()));
    json.put("full_name", schema.name().display());
    return audit(json, schema.audit())
        .put("schema_id", schema.id().toString())
        .put("storage_root", schema.storageRoot())
        .put("storage_location", schema.storageRoot());
  }

  public static ObjectNode table(TableInfo table) {
    String format = table.format().toUpperCase(Locale.ROOT);
    ObjectNode properties = Json.object(table.properties());
    if (!FORMATS.contains(format)) {
      // A strict client fails a whole listing on a data_source_format that it does not know.
      properties.put("format", table.format());
    }
    ObjectNode json =
        member(table.name())
            .put("table_type", table.managed() ? "MANAGED" : "EXTERNAL")
            .put("data_source_format", FORMATS.contains(format) ? format : null);
    json.set("columns", UnityColumns.write(table.columns(), table.layout().partitionColumns()));
    json.put("storage_location", table.location()).put("comment", table.comment());
    json.set("properties", properties);
    return audit(json, table.audit())
        .put("table_id", table.id().toString())
        .putNull("view_definition")
        .putNull("view_dependencies");
  }

  /** A view, which to Unity is a table with no format and no location. */
  public static ObjectNode view(ViewInfo view) {
    ObjectNode json = member(view.name());
    UnityViews.write(view.query(), json);
    json.putNull("data_source_format").putNull("storage_location").put("comment", view.comment());
    json.set("properties", Json.object(view.properties()));
    return audit(json, view.audit()).put("table_id", view.id().toString());
  }

  public static ObjectNode volume(FilesetInfo fileset) {
    return audit(member(fileset.name()).put("comment", fileset.comment()), fileset.audit())
        .put("volume_id", fileset.id().toString())
        .put("volume_type", fileset.managed() ? "MANAGED" : "EXTERNAL")
        .put("storage_location", fileset.location())
        .put("full_name", fileset.name().display());
  }

  public static ObjectNode model(ModelInfo model) {
    ObjectNode json =
        member(model.name())
            .put("storage_location", model.location())
            .put("full_name", model.name().display())
            .put("comment", model.comment());
    return audit(json, model.audit()).put("id", model.id().toString());
  }

  public static ObjectNode version(ModelVersion version) {
    ObjectNode json = member(version.name().parent());
    json.set("model_name", json.remove("name"));
    json.put("version", version.number())
        .put("source", version.uri())
        .put("run_id", version.properties().get(VersionDefinition.RUN_ID))
        .put("status", version.ready() ? "READY" : "PENDING_REGISTRATION")
        .put("storage_location", requireNonNullElse(version.location(), version.uri()))
        .put("comment", version.comment());
    return audit(json, version.audit()).put("id", version.id().toString()).without("owner");
  }

  static ObjectNode member(Name name) {
    List<String> schemas = name.parts().subList(2, name.size() - 1);
    return Json.object()
        .put("name", name.last())
        .put("catalog_name", name.prefix(2).last())
        .put("schema_name", String.join(".", schemas));
  }

  static ObjectNode audit(ObjectNode json, Audit audit) {
    return json.put("owner", user(audit.createdBy()))
        .put("created_at", audit.createdAt().toEpochMilli())
        .put("created_by", user(audit.createdBy()))
        .put("updated_at", audit.updatedAt().toEpochMilli())
        .put("updated_by", user(audit.updatedBy()));
  }

  private static @Nullable String user(String name) {
    return name.equals(Audit.ANONYMOUS) ? null : name;
  }
}
