package dev.tarn.server.protocol.iceberg;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.tarn.api.error.TarnException;
import dev.tarn.core.objects.Bearer;
import dev.tarn.core.objects.KeyedRequest;
import dev.tarn.json.Json;
import dev.tarn.server.http.Call;
import dev.tarn.server.http.OAuth;
import dev.tarn.server.http.Protocol;
import dev.tarn.server.http.Reply;
import dev.tarn.server.http.Routes;
import dev.tarn.server.http.Warehouses;
import java.net.URLEncoder;
import java.util.List;

/** Iceberg's REST API. A warehouse is a catalog, and comes back to the client as its prefix. */
public final class IcebergProtocol implements Protocol {
  static final String FORMAT = "iceberg";
  private static final String IN_UNITY = "/api/2.1/unity-catalog/iceberg";

  @Override
  public String name() {
    return FORMAT;
  }

  @Override
  public List<String> prefixes() {
    return List.of("/iceberg", IN_UNITY, "/m/:metalake" + IN_UNITY);
  }

  @Override
  public void addRoutes(Routes routes) {
    Endpoints endpoints = new Endpoints(routes);
    NamespaceRoutes.add(endpoints);
    TableRoutes.add(endpoints);
    ViewRoutes.add(endpoints);
    ScanRoutes.add(endpoints);
    Delegation.add(endpoints);
    endpoints.finish();
    for (String read : List.of("/tables", "/tables/:table")) {
      routes.cache("/v1/namespaces/:namespace" + read);
      routes.cache("/v1/:prefix/namespaces/:namespace" + read);
    }
    routes.open("POST", "/v1/oauth/tokens", OAuth::tokens);

    routes.get("/v1/config", call -> config(call, endpoints.all()));
  }

  @Override
  public Reply render(TarnException failure) {
    return Errors.render(failure);
  }

  @Override
  public Reply render(int status, String message) {
    return Errors.render(status, message);
  }

  private static JsonNode config(Call call, List<String> endpoints) {

    ObjectNode config = Json.object();
    config.putObject("defaults");
    // Clients paste the prefix into their paths as it is.
    ObjectNode overrides =
        config
            .putObject("overrides")
            .put("prefix", URLEncoder.encode(Warehouses.prefix(call), UTF_8).replace("+", "%20"));
    // Iceberg's Java client would trade its token in every hour, and what it gets in exchange lasts
    // no longer. So it is to keep a personal token, and to renew a derived one by its credential.
    Bearer bearer = call.tarn().caller().bearer();
    if (bearer != null && bearer.id() != null) {
      overrides.put(
          bearer.token().derived() ? "token-exchange-enabled" : "token-refresh-enabled", "false");
    }
    return config
        .put("idempotency-key-lifetime", KeyedRequest.LIFETIME.toString())
        .set("endpoints", Json.strings(endpoints));
  }
}
