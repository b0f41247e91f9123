package dev.tarn.formats.delta.catalog;

import dev.tarn.api.table.TableDefinition;
import dev.tarn.json.Fields;
import dev.tarn.json.Ids;
import dev.tarn.json.unity.DeltaRequest;
import dev.tarn.json.unity.RatifiedCommit;
import dev.tarn.json.unity.UnityColumns;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * A change to a table, from either API.
 *
 * @param describe gives the table's new description
 * @param published the version up to which commits are now in the log's folder
 */
record Update(
    UUID tableId,
    @Nullable String etag,
    UnaryOperator<TableDefinition> describe,
    @Nullable RatifiedCommit commit,
    @Nullable Uniform uniform,
    @Nullable Long published) {

  /** Reads a body of {@code /delta/preview/commits}. */
  static Update classic(Fields body) {
    if (!body.has("commit_info")) {
      if (!body.has("latest_backfilled_version")) {
        throw body.invalid(
            "commit_info", "is required, unless 'latest_backfilled_version' is given");
      }
      for (String field : List.of("metadata", "uniform")) {
        if (body.has(field)) {
          throw body.invalid(field, "changes only with a commit, so give 'commit_info' too");
        }
      }
    }
    return new Update(
        Ids.parse(body.text("table_id")),
        null,
        table -> body.has("metadata") ? described(table, body) : table,
        body.has("commit_info")
            ? RatifiedCommit.read(body.object("commit_info"), DeltaRequest.Api.CLASSIC)
            : null,
        Uniform.in(body, DeltaRequest.Api.CLASSIC),
        body.has("latest_backfilled_version")
            ? Long.valueOf(body.longInteger("latest_backfilled_version"))
            : null);
  }

  private static TableDefinition described(TableDefinition table, Fields body) {
    Fields metadata = body.object("metadata");
    List<Fields> columns =
        metadata.has("schema") ? metadata.object("schema").objects("columns") : List.of();
    Map<String, String> properties =
        metadata.has("properties")
            ? metadata.object("properties").properties("properties")
            : Map.of();
    if (!metadata.has("description") && columns.isEmpty() && properties.isEmpty()) {
      throw body.invalid("metadata", "must give a description, a schema or properties");
    }
    return new TableDefinition(
        table.format(),
        table.location(),
        columns.isEmpty() ? table.columns() : UnityColumns.read(columns),
        columns.isEmpty() ? table.layout() : UnityColumns.layout(columns),
        metadata.has("description") ? metadata.text("description") : table.comment(),
        properties.isEmpty() ? table.properties() : properties);
  }
}
