package dev.tarn.server.protocol.unity;

import com.fasterxml.jackson.databind.JsonNode;
import dev.tarn.api.error.InvalidArgumentException;
import dev.tarn.api.error.UnsupportedException;
import dev.tarn.api.model.ModelVersion;
import dev.tarn.api.table.TableInfo;
import dev.tarn.core.storage.Location;
import dev.tarn.json.Fields;
import dev.tarn.json.Ids;
import dev.tarn.json.Json;
import dev.tarn.server.http.Call;
import dev.tarn.server.http.Routes;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.UUID;

/** Temporary credentials. A local path needs none, but clients ask before every read and write. */
final class CredentialRoutes {
  /** Nothing expires, but delta-rs insists on a time. */
  private static final Duration VALIDITY = Duration.ofHours(1);

  private CredentialRoutes() {}

  static void add(Routes routes) {
    routes.post("/temporary-table-credentials", call -> forTable(call, call.body()));
    routes.post("/temporary-volume-credentials", call -> forVolume(call, call.body()));
    routes.post("/temporary-model-version-credentials", call -> forVersion(call, call.body()));
    routes.post("/temporary-path-credentials", call -> forPath(call.body()));
  }

  static JsonNode forTable(Call call, Fields body) {
    body.choice("operation", List.of("READ", "READ_WRITE"));
    UUID id = Ids.parse(body.text("table_id"));
    TableInfo table =
        call.tarn().stagedTables().find(id).orElseGet(() -> call.tarn().tables().loadById(id));
    if (table.location() == null) {
      throw new UnsupportedException(
          "Table " + table.name().display() + " has no files to give access to.");
    }
    return credentials(Location.parse(table.location()));
  }

  private static JsonNode forVolume(Call call, Fields body) {
    body.choice("operation", List.of("READ_VOLUME", "WRITE_VOLUME"));
    return credentials(
        Location.parse(
            call.tarn().filesets().loadById(Ids.parse(body.text("volume_id"))).location()));
  }

  private static JsonNode forVersion(Call call, Fields body) {
    boolean writes =
        body.choice("operation", List.of("READ_MODEL_VERSION", "READ_WRITE_MODEL_VERSION"))
            .contains("WRITE");
    ModelVersion version =
        call.tarn()
            .models()
            .loadVersion(
                UnityRequests.schema(call, body).child(body.text("model_name")),
                Integer.toString(body.integer("version")));
    if (version.location() == null || (writes && version.ready())) {
      throw new InvalidArgumentException(
          "Version %s %s."
              .formatted(
                  version.name().display(),
                  version.location() == null
                      ? "has no files that Tarn keeps"
                      : "is finalized, and can no longer be written"));
    }
    return credentials(Location.parse(version.location()));
  }

  static JsonNode forPath(Fields body) {
    body.choice("operation", List.of("PATH_READ", "PATH_READ_WRITE", "PATH_CREATE_TABLE"));
    return credentials(Location.parse(body.text("url")));
  }

  private static JsonNode credentials(Location location) {
    if (!location.isLocal()) {
      throw new UnsupportedException(
          "Tarn has no credentials for " + location + ". Give the engine its own.");
    }
    return Json.object()
        .putNull("aws_temp_credentials")
        .putNull("azure_user_delegation_sas")
        .putNull("gcp_oauth_token")
        .put("expiration_time", Instant.now().plus(VALIDITY).toEpochMilli())
        .put("url", location.toString());
  }
}
