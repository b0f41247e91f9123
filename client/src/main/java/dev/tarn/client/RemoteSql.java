package dev.tarn.client;

import dev.tarn.api.Name;
import dev.tarn.api.rows.RowReader;
import dev.tarn.json.Json;
import dev.tarn.json.ModelJson;
import java.util.function.Consumer;
import java.util.regex.Pattern;

/** Sends statements of SQL to a server. */
final class RemoteSql {
  /** Only the server parses SQL. A text without these words is sure to change nothing. */
  private static final Pattern CHANGE =
      Pattern.compile("(?i)(?<![a-z_])(insert|update|delete|merge|create|truncate)(?![a-z_])");

  private RemoteSql() {}

  static RowReader run(
      Transport transport, String statement, Name schema, Consumer<String> remarks) {
    return transport.rows(
        "sql",
        Json.object().put("statement", statement).set("schema", ModelJson.write(schema)),
        CHANGE.matcher(statement).find(),
        remarks);
  }
}
