package dev.tarn.server.protocol.iceberg;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.tarn.api.Name;
import dev.tarn.api.error.InvalidArgumentException;
import dev.tarn.api.error.TarnException;
import dev.tarn.api.spi.Document;
import dev.tarn.api.storage.DataRef;
import dev.tarn.api.storage.Lease;
import dev.tarn.api.storage.S3Endpoint;
import dev.tarn.api.storage.S3Keys;
import dev.tarn.api.storage.S3Request;
import dev.tarn.json.Fields;
import dev.tarn.json.Json;
import dev.tarn.server.http.Call;
import dev.tarn.server.http.Routes;
import java.net.URLEncoder;
import java.time.Instant;
import java.util.Base64;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** How a client that has no keys reaches a table's files: vended credentials, or remote signing. */
final class Delegation {
  private static final Logger LOG = LoggerFactory.getLogger(Delegation.class);
  private static final String TABLE = NamespaceRoutes.ONE + "/tables/{table}";
  private static final String CREDENTIALS = "storage-credentials";

  /** A staged table has no record, so the paths that its client is given say where it lies. */
  private static final String STAGED =
      "/v1/:prefix/namespaces/:namespace/tables/:table/staged/:location";

  private Delegation() {}

  static void add(Endpoints endpoints, Routes routes) {
    endpoints.json("GET", TABLE + "/credentials", call -> credentials(call, table(call)));
    endpoints.json("POST", TABLE + "/sign", call -> sign(call, table(call)));
    routes.get(STAGED + "/credentials", call -> credentials(call, staged(call)));
    routes.post(STAGED + "/sign", call -> sign(call, staged(call)));
  }

  /** The members to add to a loaded table; none unless the client asks and the table is in S3. */
  static Optional<ObjectNode> offer(Call call, Name name, Document table) {
    String asked = requireNonNullElse(call.header("X-Iceberg-Access-Delegation"), "");
    if (asked.isEmpty()) {
      return Optional.empty();
    }
    String place =
        table.file() == null
            ? Json.parse(table.text().getBytes(UTF_8), "The table's metadata")
                .path("location")
                .asText()
            : table.file();
    if (!place.startsWith("s3://") && !place.startsWith("s3a://")) {
      return Optional.empty();
    }
    DataRef data =
        table.file() == null ? new DataRef.OfNewTable(name, place) : new DataRef.OfTable(name);
    return widest(call, data)
        .filter(lease -> lease.endpoint() != null)
        .flatMap(
            lease -> {
              ObjectNode config = store(lease);
              ObjectNode offer = Json.object().set("config", config);
              if (lease.keys() != null && asked.contains("vended-credentials")) {
                config.setAll(
                    keys(lease.keys(), lease.expires())
                        .put(
                            "client.refresh-credentials-endpoint",
                            path(call, data) + "/credentials"));
                return Optional.of(offer.set(CREDENTIALS, list(lease)));
              }
              config
                  .put("s3.remote-signing-enabled", "true")
                  .put("s3.signer", "S3V4RestSigner")
                  // PyIceberg's default, PyArrow, would not ask for signatures.
                  .put("py-io-impl", "pyiceberg.io.fsspec.FsspecFileIO")
                  .put("signer.endpoint", path(call, data) + "/sign")
                  .put("s3.signer.endpoint", path(call, data) + "/sign");
              return asked.contains("remote-signing") ? Optional.of(offer) : Optional.empty();
            });
  }

  /** Like {@link #offer}. The table has been made, so the answer must not be a failure. */
  static Optional<ObjectNode> offerForNew(Call call, Name name, Document table) {
    try {
      return offer(call, name, table);
    } catch (TarnException e) {
      LOG.warn("The new table {} is given without credentials: {}", name, e.getMessage());
      return Optional.empty();
    }
  }

  private static JsonNode credentials(Call call, DataRef data) {
    return Json.object()
        .set(
            CREDENTIALS,
            widest(call, data).map(Delegation::list).orElseGet(() -> Json.object().arrayNode()));
  }

  private static JsonNode sign(Call call, DataRef data) {
    Fields body = call.body();
    Fields given = body.object("headers");
    Map<String, List<String>> headers = new HashMap<>();
    given.node().fieldNames().forEachRemaining(name -> headers.put(name, given.texts(name)));
    S3Request request =
        new S3Request(body.text("method"), body.text("uri"), headers, body.optionalText("body"));
    S3Request signed =
        mirrored(call, data)
            .map(table -> call.tarn().leases().signForMirror(table, request))
            .orElseGet(() -> call.tarn().leases().sign(data, request));
    ObjectNode answer = Json.object().put("uri", signed.uri());
    ObjectNode all = answer.putObject("headers");
    signed.headers().forEach((name, values) -> all.set(name, Json.strings(values)));
    return answer;
  }

  private static Optional<Lease> widest(Call call, DataRef data) {
    return mirrored(call, data)
        .map(call.tarn().leases()::forMirror)
        .orElseGet(() -> call.tarn().leases().widest(data));
  }

  private static Optional<Name> mirrored(Call call, DataRef data) {
    return data instanceof DataRef.OfTable of
            && call.tarn().tableDocuments(IcebergProtocol.FORMAT).isMirrored(of.table())
        ? Optional.of(of.table())
        : Optional.empty();
  }

  private static ArrayNode list(Lease lease) {
    ArrayNode list = Json.object().arrayNode();
    if (lease.keys() != null) {
      list.addObject()
          .put("prefix", lease.url())
          .set("config", keys(lease.keys(), lease.expires()));
    }
    return list;
  }

  private static ObjectNode keys(S3Keys keys, Instant expires) {
    return Json.object()
        .put("s3.access-key-id", keys.accessKeyId())
        .put("s3.secret-access-key", keys.secretAccessKey())
        .put("s3.session-token", keys.sessionToken())
        .put("s3.session-token-expires-at-ms", Long.toString(expires.toEpochMilli()));
  }

  private static ObjectNode store(Lease lease) {
    S3Endpoint endpoint = requireNonNull(lease.endpoint());
    ObjectNode config =
        Json.object()
            .put("client.region", endpoint.region())
            .put("s3.region", endpoint.region())
            .put("s3.path-style-access", Boolean.toString(endpoint.pathStyle()));
    if (lease.kmsKey() != null) {
      config.put("s3.sse.type", "kms").put("s3.sse.key", lease.kmsKey());
    }
    return endpoint.url() == null ? config : config.put("s3.endpoint", endpoint.url());
  }

  /** The table's path, from the catalog's URI. */
  private static String path(Call call, DataRef data) {
    Name name =
        data instanceof DataRef.OfNewTable staged
            ? staged.table()
            : ((DataRef.OfTable) data).table();
    String table =
        "v1/%s/namespaces/%s/tables/%s"
            .formatted(
                encode(call.segment("prefix")),
                encode(call.segment("namespace")),
                encode(name.last()));
    return data instanceof DataRef.OfNewTable staged
        ? table
            + "/staged/"
            + Base64.getUrlEncoder().withoutPadding().encodeToString(staged.url().getBytes(UTF_8))
        : table;
  }

  private static String encode(String segment) {
    return URLEncoder.encode(segment, UTF_8).replace("+", "%20");
  }

  private static DataRef table(Call call) {
    return new DataRef.OfTable(TableRoutes.existing(call, IcebergNames.member(call, "table")));
  }

  private static DataRef staged(Call call) {
    try {
      return new DataRef.OfNewTable(
          IcebergNames.member(call, "table"),
          new String(Base64.getUrlDecoder().decode(call.segment("location")), UTF_8));
    } catch (IllegalArgumentException e) {
      throw new InvalidArgumentException(
          "This is not the path that the staged table was given. Stage it again.", e);
    }
  }
}
