package dev.tarn.server.protocol.tarn;

import dev.tarn.api.migration.ImportRequest;
import dev.tarn.json.ImportLines;
import dev.tarn.json.Json;
import dev.tarn.server.http.Reply;
import dev.tarn.server.http.Routes;

/** Imports, which answer with a line for each object as they go, and unregistering. */
final class MigrationRoutes {

  private MigrationRoutes() {}

  static void add(Routes routes) {
    routes.add(
        "POST",
        "/imports",
        call -> {
          ImportRequest request = Requests.body(call, ImportRequest.class);
          return Reply.lines(
              out -> {
                ImportLines lines = new ImportLines(out);
                call.tarn().migration().importFrom(request, lines::write);
                lines.end();
              });
        });
    routes.post(
        "/tables/:name/unregister",
        call ->
            Json.object().put("location", call.tarn().migration().unregister(Requests.name(call))));
  }
}
