package dev.tarn.server.protocol.unity;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.tarn.api.storage.AccessMode;
import dev.tarn.api.storage.DataRef;
import dev.tarn.api.storage.Lease;
import dev.tarn.json.Fields;
import dev.tarn.json.Ids;
import dev.tarn.json.Json;
import dev.tarn.server.http.Call;
import dev.tarn.server.http.Routes;
import dev.tarn.storage.routing.StorageServices;
import java.util.List;
import java.util.UUID;

/** Temporary credentials. A local path needs none, but clients ask before every read and write. */
final class CredentialRoutes {
  private CredentialRoutes() {}

  static void add(Routes routes) {
    routes.post("/temporary-table-credentials", call -> json(forTable(call, call.body())));
    routes.post("/temporary-volume-credentials", call -> json(forVolume(call, call.body())));
    routes.post(
        "/temporary-model-version-credentials", call -> json(forVersion(call, call.body())));
    routes.post("/temporary-path-credentials", call -> json(forPath(call, call.body())));
  }

  static Lease forTable(Call call, Fields body) {
    AccessMode mode = mode(body, "READ", "READ_WRITE");
    UUID id = Ids.parse(body.text("table_id"));
    DataRef table =
        call.tarn()
            .stagedTables()
            .find(id)
            .<DataRef>map(
                staged -> new DataRef.OfNewTable(staged.name(), requireNonNull(staged.location())))
            .orElseGet(() -> new DataRef.OfTable(call.tarn().tables().loadById(id).name()));
    return call.tarn().leases().lease(table, mode);
  }

  private static Lease forVolume(Call call, Fields body) {
    AccessMode mode = mode(body, "READ_VOLUME", "WRITE_VOLUME");
    return call.tarn()
        .leases()
        .lease(
            new DataRef.OfFileset(
                call.tarn().filesets().loadById(Ids.parse(body.text("volume_id"))).name(), null),
            mode);
  }

  private static Lease forVersion(Call call, Fields body) {
    AccessMode mode = mode(body, "READ_MODEL_VERSION", "READ_WRITE_MODEL_VERSION");
    return call.tarn()
        .leases()
        .lease(
            new DataRef.OfModelVersion(
                UnityRequests.schema(call, body).child(body.text("model_name")),
                Integer.toString(body.integer("version"))),
            mode);
  }

  static Lease forPath(Call call, Fields body) {
    AccessMode mode = mode(body, "PATH_READ", "PATH_READ_WRITE", "PATH_CREATE_TABLE");
    return call.tarn()
        .leases()
        .lease(new DataRef.OfPath(UnityRequests.metalake(call).last(), body.text("url")), mode);
  }

  /** The first of the operations reads, and the others write. */
  private static AccessMode mode(Fields body, String... operations) {
    return body.choice("operation", List.of(operations)).equals(operations[0])
        ? AccessMode.READ
        : AccessMode.READ_WRITE;
  }

  private static JsonNode json(Lease lease) {
    ObjectNode json =
        Json.object()
            .putNull("aws_temp_credentials")
            .putNull("azure_user_delegation_sas")
            .putNull("gcp_oauth_token")
            .put("expiration_time", lease.expires().toEpochMilli())
            .put("url", lease.url());
    StorageServices.formsOf(lease)
        .unity(lease)
        .ifPresent(keys -> keys.values().forEach(json.putObject(keys.type())::put));
    return json;
  }
}
