package dev.tarn.server.protocol.gravitino;

import com.fasterxml.jackson.databind.node.ArrayNode;
import dev.tarn.api.ObjectRef;
import dev.tarn.api.error.UnsupportedException;
import dev.tarn.api.storage.DataRef;
import dev.tarn.api.storage.Lease;
import dev.tarn.json.Json;
import dev.tarn.server.http.Call;
import dev.tarn.server.http.Routes;
import dev.tarn.storage.routing.StorageServices;
import java.util.Optional;

/** Gravitino's credentials: short-lived keys for the files of a fileset or a table. */
final class StorageKeyRoutes {
  private StorageKeyRoutes() {}

  static void add(Routes routes) {
    routes.get(
        MetalakeRoutes.ONE + "/objects" + MetadataObjects.ONE + "/credentials",
        call -> {
          ArrayNode credentials = Json.object().arrayNode();
          MetadataObjects.on(call, object -> lease(call, object))
              .ifPresent(lease -> add(credentials, lease));
          return GravitinoJson.ok("credentials", credentials);
        });
  }

  private static Optional<Lease> lease(Call call, ObjectRef object) {
    return switch (object.kind()) {
      case FILESET ->
          call.tarn()
              .leases()
              .widest(new DataRef.OfFileset(object.name(), call.header("Current-Location-Name")));
      case TABLE ->
          call.tarn().tables().load(object.name()).location() == null
              ? Optional.empty()
              : call.tarn().leases().widest(new DataRef.OfTable(object.name()));
      case CATALOG -> {
        // Connectors ask. Keys for a whole catalog would get past the grants on its tables.
        call.tarn().catalogs().load(object.name());
        yield Optional.empty();
      }
      case METALAKE,
          SCHEMA,
          VIEW,
          TOPIC,
          PARTITION,
          COLUMN,
          FUNCTION,
          MODEL,
          MODEL_VERSION,
          CREDENTIAL,
          EXTERNAL_LOCATION,
          TAG,
          POLICY,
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
          throw new UnsupportedException(
              "A %s has no credentials. Ask for those of a fileset or a table."
                  .formatted(object.kind().noun()));
    };
  }

  private static void add(ArrayNode credentials, Lease lease) {
    StorageServices.formsOf(lease)
        .gravitino(lease)
        .ifPresent(
            keys ->
                keys.values()
                    .forEach(
                        credentials
                                .addObject()
                                .put("credentialType", keys.type())
                                .put("expireTimeInMs", lease.expires().toEpochMilli())
                                .putObject("credentialInfo")
                            ::put));
  }
}
