package dev.tarn.server.protocol.tarn;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import dev.tarn.api.Name;
import dev.tarn.api.Tarn;
import dev.tarn.api.error.InvalidArgumentException;
import dev.tarn.json.Fields;
import dev.tarn.json.ModelJson;
import dev.tarn.server.http.Call;
import dev.tarn.server.http.Reply;
import dev.tarn.server.http.Routes;
import dev.tarn.server.sql.ServerSql;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;

/** {@link Tarn#sql}. The body is JSON, or for the sake of curl the statement itself. */
final class SqlRoutes {
  private static final String DEFAULT_SCHEMA = Tarn.DEFAULT_METALAKE + ".main.default";

  /** The server holds each statement that runs or waits. */
  private static final int MAX_BYTES = 1 << 20;

  private SqlRoutes() {}

  static void add(Routes routes, ServerSql sql) {
    routes.add(
        "POST",
        "/sql",
        call -> {
          String body = text(call);
          // No statement starts with a brace, and curl calls every body a form.
          Fields json = body.stripLeading().startsWith("{") ? call.body() : null;
          String statement = json == null ? body : json.text("statement");
          Name schema = json != null && json.has("schema") ? schema(json) : schema(call);
          if (schema.size() < 3) {
            throw new InvalidArgumentException(
                "The schema needs its whole name, with the metalake's, such as %s."
                    .formatted(DEFAULT_SCHEMA));
          }
          // A stranger gets no worker.
          var unused = call.tarn().metalakes().load(schema.parts().get(0));
          if (statement.isBlank()) {
            throw new InvalidArgumentException("Send a statement of SQL as the request's body.");
          }
          return Reply.lines(
              out -> sql.run(call.tarn().caller(), statement, schema, out, out::whenGone));
        });
  }

  private static String text(Call call) {
    if (call.bytes().length > MAX_BYTES) {
      throw new InvalidArgumentException(
          "A statement on the server may have 1 MiB at most. Load many values into a table first.");
    }
    try {
      return UTF_8.newDecoder().decode(ByteBuffer.wrap(call.bytes())).toString();
    } catch (CharacterCodingException e) {
      throw new InvalidArgumentException("The request's body is not text in UTF-8.", e);
    }
  }

  private static Name schema(Fields json) {
    return json.value("schema").isTextual()
        ? Name.parse(json.text("schema"))
        : ModelJson.read(json.value("schema"), Name.class);
  }

  private static Name schema(Call call) {
    return Name.parse(requireNonNullElse(call.optionalQuery("schema"), DEFAULT_SCHEMA));
  }
}
