package dev.tarn.server.protocol.tarn;

import static dev.tarn.server.protocol.tarn.Requests.act;
import static dev.tarn.server.protocol.tarn.Requests.body;
import static dev.tarn.server.protocol.tarn.Requests.exactly;
import static dev.tarn.server.protocol.tarn.Requests.json;
import static dev.tarn.server.protocol.tarn.Requests.name;
import static dev.tarn.server.protocol.tarn.Requests.page;
import static dev.tarn.server.protocol.tarn.Requests.parent;

import dev.tarn.api.job.JobProgress;
import dev.tarn.api.maintenance.MaintenanceReport;
import dev.tarn.api.maintenance.MaintenanceTask;
import dev.tarn.json.Json;
import dev.tarn.json.ModelJson;
import dev.tarn.server.http.Routes;
import java.util.Map;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** Jobs, both those that the server runs and those that a client runs itself. */
final class JobRoutes {
  private record Beginning(MaintenanceTask task, UUID runner) {}

  private record Renewal(UUID runner, @Nullable JobProgress progress) {}

  private record End(UUID runner, @Nullable MaintenanceReport report, @Nullable String failure) {}

  private JobRoutes() {}

  static void add(Routes routes) {
    routes.get("/jobs", call -> json(call.tarn().jobs().list(parent(call), page(call))));
    routes.get("/jobs/:name", call -> ModelJson.write(call.tarn().jobs().load(name(call))));
    routes.post(
        "/jobs/:name/cancel", call -> ModelJson.write(call.tarn().jobs().cancel(name(call))));
    routes.post(
        "/tables/:name/submit-job",
        call ->
            ModelJson.write(
                call.tarn()
                    .jobs()
                    .submit(name(call), exactly(call.body(), MaintenanceTask.class))));
    routes.post(
        "/tables/:name/begin-job",
        call -> {
          Beginning beginning = body(call, Beginning.class);
          return ModelJson.write(
              Map.of(
                  "job",
                  call.tarn().jobClaims().begin(name(call), beginning.task(), beginning.runner())));
        });
    routes.post(
        "/jobs/:name/renew",
        call -> {
          Renewal renewal = body(call, Renewal.class);
          return Json.object()
              .put(
                  "goOn",
                  call.tarn().jobClaims().renew(name(call), renewal.runner(), renewal.progress()));
        });
    act(
        routes,
        "/jobs/:name/end",
        call -> {
          End end = body(call, End.class);
          call.tarn().jobClaims().end(name(call), end.runner(), end.report(), end.failure());
        });
  }
}
