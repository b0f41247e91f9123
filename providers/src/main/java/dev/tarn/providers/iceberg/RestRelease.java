package dev.tarn.providers.iceberg;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Map;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.rest.Endpoint;
import org.apache.iceberg.rest.ErrorHandlers;
import org.apache.iceberg.rest.HTTPClient;
import org.apache.iceberg.rest.RESTClient;
import org.apache.iceberg.rest.RESTUtil;
import org.apache.iceberg.rest.ResourcePaths;
import org.apache.iceberg.rest.auth.AuthManager;
import org.apache.iceberg.rest.auth.AuthManagers;
import org.apache.iceberg.rest.auth.AuthSession;
import org.apache.iceberg.rest.responses.ConfigResponse;

/**
 * Removes a table from a REST catalog, and none of its files. Iceberg's client cannot unregister,
 * and its drop does not say that no purge is wanted, which some servers take for a yes.
 */
final class RestRelease {

  private static final Endpoint UNREGISTER =
      Endpoint.create("POST", ResourcePaths.V1_TABLE + "/unregister");

  private RestRelease() {}

  /** Takes the settings of a catalog that has been initialized. */
  static void release(Map<String, String> settings, TableIdentifier table) {
    try (HTTPClient anonymous =
            HTTPClient.builder(settings)
                .uri(settings.get("uri"))
                .withHeaders(RESTUtil.configHeaders(settings))
                .build();
        AuthManager logins = AuthManagers.loadAuthManager("import", settings);
        AuthSession session = logins.catalogSession(anonymous, settings)) {
      RESTClient client = anonymous.withAuthSession(session);
      String path = ResourcePaths.forCatalogProperties(settings).table(table);
      String warehouse = settings.get("warehouse");
      ConfigResponse config =
          client.get(
              ResourcePaths.config(),
              warehouse == null ? Map.of() : Map.of("warehouse", warehouse),
              ConfigResponse.class,
              Map.of(),
              ErrorHandlers.defaultErrorHandler());
      if (config.endpoints().contains(UNREGISTER)) {
        client.post(path + "/unregister", null, null, Map.of(), ErrorHandlers.tableErrorHandler());
      } else {
        client.delete(
            path,
            Map.of("purgeRequested", "false"),
            null,
            Map.of(),
            ErrorHandlers.tableErrorHandler());
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
