package dev.tarn.server.protocol.tarn;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import dev.tarn.api.Name;
import dev.tarn.api.Tarn;
import dev.tarn.api.activity.Activity;
import dev.tarn.api.error.InvalidArgumentException;
import dev.tarn.api.error.StorageException;
import dev.tarn.json.Ids;
import dev.tarn.json.Json;
import dev.tarn.json.ModelJson;
import dev.tarn.server.http.Call;
import dev.tarn.server.http.Reply;
import dev.tarn.server.http.Routes;
import java.io.IOException;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.StandardOpenOption;

/** History, the change feed, dropped objects, search and backups. */
final class ActivityRoutes {
  private ActivityRoutes() {}

  static void add(Routes routes) {
    routes.get("/history", ActivityRoutes::history);
    routes.get(
        "/changes",
        call ->
            ModelJson.write(
                call.tarn().activity().changes(call.count("after"), call.pageSize("size"))));
    routes.get(
        "/changes/position",
        call -> Json.object().put("position", call.tarn().activity().position()));
    routes.add("GET", "/changes/stream", call -> events(call, start(call), ": Tarn's changes\n\n"));

    routes.get("/dropped", call -> Requests.json(call.tarn().trash().list()));
    routes.post(
        "/dropped/:id/restore",
        call ->
            ModelJson.write(
                call.tarn()
                    .trash()
                    .restore(Ids.parse(call.segment("id")), call.body().optionalText("newName"))));
    routes.post(
        "/dropped/:id/purge",
        call -> ModelJson.write(call.tarn().trash().purge(Ids.parse(call.segment("id")))));

    routes.get(
        "/search",
        call ->
            Requests.json(
                call.tarn()
                    .search(
                        requireNonNullElse(call.optionalQuery("metalake"), Tarn.DEFAULT_METALAKE),
                        call.query("text"),
                        call.pageSize("size"))));
    routes.add("GET", "/backup", ActivityRoutes::backup);
    routes.post("/takeover", call -> ModelJson.write(call.tarn().takeOver()));
  }

  private static JsonNode history(Call call) {
    String name = call.optionalQuery("name");
    return ModelJson.write(
        call.tarn()
            .activity()
            .history(
                name == null ? null : Name.parse(name),
                call.count("before"),
                call.pageSize("size")));
  }

  /**
   * A client that comes back says where it was. One that says nothing gets what happens from now
   * on.
   */
  private static long start(Call call) {
    String last = call.header("Last-Event-ID");
    if (last != null) {
      if (!last.matches("\\d{1,18}")) {
        throw new InvalidArgumentException(
            "Last-Event-ID must be a position that this stream gave.");
      }
      return Long.parseLong(last);
    }
    return call.optionalQuery("after") == null
        ? call.tarn().activity().position()
        : call.count("after");
  }

  private static Reply events(Call call, long after, String lead) {
    Activity.Batch batch = call.tarn().activity().changes(after, Activity.MAX_EVENTS);
    StringBuilder text = new StringBuilder(lead);
    batch
        .events()
        .forEach(
            event ->
                text.append("id: ")
                    .append(event.position())
                    .append("\ndata: ")
                    .append(ModelJson.write(event))
                    .append("\n\n"));
    // An id without data moves the client on, past what it may not see, and is no event.
    if (batch.events().isEmpty() && (batch.position() != after || !lead.isEmpty())) {
      text.append("id: ").append(batch.position()).append("\n\n");
    }
    return Reply.events(text.toString(), next -> events(next, batch.position(), ""));
  }

  /**
   * It goes through a file, so that a slow client does not keep the store's snapshot open. The file
   * has no name once it is open.
   */
  private static Reply backup(Call call) {
    try {
      FileChannel file =
          FileChannel.open(
              Files.createTempFile("tarn", ".backup"),
              StandardOpenOption.READ,
              StandardOpenOption.WRITE,
              StandardOpenOption.DELETE_ON_CLOSE);
      try {
        if (call.flag("files")) {
          call.tarn().backupWithFiles(Channels.newOutputStream(file));
        } else {
          call.tarn().backup(Channels.newOutputStream(file));
        }
        return Reply.file("application/gzip", file);
      } catch (RuntimeException e) {
        file.close();
        throw e;
      }
    } catch (IOException e) {
      throw new StorageException(
          "Cannot make a temporary file for the backup: " + e.getMessage() + ".", e);
    }
  }
}
