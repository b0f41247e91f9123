package dev.tarn.server.protocol.tarn;

import static dev.tarn.server.protocol.tarn.Requests.body;
import static dev.tarn.server.protocol.tarn.Requests.name;

import dev.tarn.api.ObjectKind;
import dev.tarn.api.ObjectRef;
import dev.tarn.api.rows.RowReader;
import dev.tarn.api.spi.SourceReads;
import dev.tarn.json.Json;
import dev.tarn.json.RowLines;
import dev.tarn.server.http.Call;
import dev.tarn.server.http.Reply;
import dev.tarn.server.http.Routes;
import java.util.function.Function;

/** {@link SourceReads}. They change nothing, but are posted because a condition may be long. */
final class SourceReadRoutes {
  private SourceReadRoutes() {}

  static void add(Routes routes) {
    addRelation(routes, "/tables/:name", ObjectKind.TABLE);
    addRelation(routes, "/views/:name", ObjectKind.VIEW);
  }

  private static void addRelation(Routes routes, String path, ObjectKind kind) {
    Function<Call, ObjectRef> relation = call -> new ObjectRef(kind, name(call));
    routes.add(
        "POST",
        path + "/row-types",
        call ->
            Reply.lines(
                out ->
                    RowLines.writeEmpty(
                        call.tarn().sourceReads().columns(relation.apply(call)), out)));
    routes.add(
        "POST",
        path + "/rows",
        call ->
            Reply.lines(
                out -> {
                  try (RowReader rows =
                      call.tarn().sourceReads().read(relation.apply(call), request(call))) {
                    out.whenGone(rows::close);
                    RowLines.write(rows, out);
                  }
                }));
    routes.post(
        path + "/row-query",
        call ->
            Json.object()
                .put(
                    "sql", call.tarn().sourceReads().explain(relation.apply(call), request(call))));
  }

  private static SourceReads.Request request(Call call) {
    return body(call, SourceReads.Request.class);
  }
}
