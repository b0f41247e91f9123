package dev.tarn.server.sql;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.tarn.api.Name;
import dev.tarn.api.Tarn;
import dev.tarn.api.error.InvalidArgumentException;
import dev.tarn.api.maintenance.TableHealth;
import dev.tarn.core.objects.Caller;
import dev.tarn.json.Json;
import dev.tarn.json.ModelJson;
import dev.tarn.server.worker.Assignment;
import dev.tarn.server.worker.Task;
import dev.tarn.server.worker.WorkerPort;
import dev.tarn.server.worker.WorkerPort.Pass;
import java.io.IOException;
import java.io.OutputStream;

/**
 * Finds a table's health. Someone waits for it as for a query, so it goes to a worker for SQL
 * rather than behind the jobs.
 */
record HealthTask(Caller caller, Name table, WorkerPort.Passes passes, OutputStream out)
    implements Task {
  private static final String TABLE = "health";
  private static final String PASS = "pass";

  static boolean is(Assignment assignment) {
    return assignment.request().has(TABLE);
  }

  /** The worker's side, which answers with one line of JSON. */
  static void perform(Assignment assignment) throws IOException {
    JsonNode request = assignment.request();
    try (Tarn tarn = ModelJson.read(request.get(PASS), Pass.class).connect()) {
      Name table = ModelJson.read(request.get(TABLE), Name.class);
      TableHealth health = tarn.maintenance().health(tarn.tables().load(table));
      assignment.output().write(Json.bytes(ModelJson.write(health)));
      assignment.output().write('\n');
    }
  }

  @Override
  public String user() {
    return caller.user();
  }

  @Override
  public JsonNode request() {
    return Json.object()
        .<ObjectNode>set(TABLE, ModelJson.write(table))
        .set(PASS, ModelJson.write(passes.of(caller)));
  }

  @Override
  public void receive(byte[] output) throws IOException {
    out.write(output);
  }

  @Override
  public JsonNode answer(JsonNode question) {
    throw new InvalidArgumentException("This task has no answers.");
  }
}
