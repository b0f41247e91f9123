package dev.tarn.providers;

import com.fasterxml.jackson.databind.JsonNode;
import dev.tarn.api.error.InvalidArgumentException;
import dev.tarn.api.migration.SourceKind;
import dev.tarn.providers.source.CatalogProperties;
import dev.tarn.providers.source.JsonServer;
import dev.tarn.providers.unity.UnityImport;
import java.util.Optional;

/** Tells what kind of catalog answers at a URL. Only paths below that URL are asked. */
final class ServerKinds {

  private ServerKinds() {}

  static SourceKind ask(CatalogProperties properties) {
    JsonServer server = JsonServer.of(properties, "");
    if (server.url().endsWith(UnityImport.PATH)) {
      return SourceKind.UNITY;
    }
    if (properties.optional("credential").isPresent()) {
      return SourceKind.ICEBERG_REST;
    }
    String query =
        properties
            .optional("warehouse")
            .or(() -> properties.optional("catalog"))
            .map(warehouse -> "?warehouse=" + JsonServer.encode(warehouse))
            .orElse("");
    Optional<JsonNode> config =
        server
            .find("/v1/config" + query)
            .filter(json -> json.has("defaults") || json.has("overrides"));
    if (config.isPresent()) {
      return isPaimons(server, config.get()) ? SourceKind.PAIMON_REST : SourceKind.ICEBERG_REST;
    }
    boolean unity = server.find(UnityImport.PATH + "/catalogs?max_results=1").isPresent();
    boolean gravitino = server.find("/api/version").filter(json -> json.has("code")).isPresent();
    if (unity == gravitino) {
      throw new InvalidArgumentException(
          unity
              ? "%s answers both as Unity Catalog and as Gravitino. Say which to use with --kind."
                  .formatted(server.url())
              : "Cannot tell what catalog answers at %s. Check the URL, give an Iceberg or Paimon server's warehouse with --source_catalog, or say what it is with --kind."
                  .formatted(server.url()));
    }
    return unity ? SourceKind.UNITY : SourceKind.GRAVITINO;
  }

  /** The two protocols' configurations look alike, but only Paimon's has databases. */
  private static boolean isPaimons(JsonServer server, JsonNode config) {
    String prefix =
        config
            .path("overrides")
            .path("prefix")
            .asText(config.path("defaults").path("prefix").asText());
    return !config.has("endpoints")
        && !prefix.isEmpty()
        && server.find("/v1/" + JsonServer.encode(prefix) + "/databases?maxResults=1").isPresent();
  }
}
