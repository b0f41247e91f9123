package dev.tarn.server.protocol.tarn;

import static dev.tarn.server.protocol.tarn.Requests.json;
import static dev.tarn.server.protocol.tarn.Requests.name;

import dev.tarn.api.error.InvalidArgumentException;
import dev.tarn.api.rows.AsOf;
import dev.tarn.api.spi.VersionSize;
import dev.tarn.api.table.TableInfo;
import dev.tarn.engine.Previews;
import dev.tarn.engine.Restorer;
import dev.tarn.json.Fields;
import dev.tarn.json.ModelJson;
import dev.tarn.server.http.Call;
import dev.tarn.server.http.Routes;
import java.time.Instant;
import java.util.stream.Stream;

/** A table's versions, for callers who do not reach its files themselves. */
final class VersionRoutes {
  private VersionRoutes() {}

  static void add(Routes routes) {
    routes.get(
        "/tables/:name/versions",
        call ->
            json(
                new Previews(call.tarn(), isConfined(call))
                    .versions(table(call)).stream().map(VersionSize::version).toList()));
    routes.post(
        "/tables/:name/restore",
        call ->
            ModelJson.write(
                new Restorer(call.tarn())
                    .restoreOnServer(table(call), asOf(call.body()), isConfined(call))));
  }

  private static TableInfo table(Call call) {
    return call.tarn().tables().load(name(call));
  }

  private static boolean isConfined(Call call) {
    return call.tarn().isConfinedToTableFolders();
  }

  private static AsOf asOf(Fields body) {
    if (Stream.of("version", "tag", "time").filter(body::has).count() != 1) {
      throw new InvalidArgumentException("Give exactly one of 'version', 'tag' and 'time'.");
    }
    if (body.has("time")) {
      return AsOf.time(Instant.ofEpochMilli(body.longInteger("time")));
    }
    return body.has("tag") ? AsOf.tag(body.text("tag")) : AsOf.version(body.longInteger("version"));
  }
}
