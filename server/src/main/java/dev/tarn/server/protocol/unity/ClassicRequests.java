package dev.tarn.server.protocol.unity;

import dev.tarn.api.table.TableDefinition;
import dev.tarn.json.Fields;
import dev.tarn.json.Ids;
import dev.tarn.json.delta.DeltaRequest;
import dev.tarn.json.delta.RatifiedCommit;
import dev.tarn.json.unity.UnityColumns;
import java.time.Instant;
import java.time.format.DateTimeParseException;
import java.util.List;
import java.util.Map;

/** Translates what the classic API says of catalog-managed Delta tables for their format. */
final class ClassicRequests {
  private ClassicRequests() {}

  /** Reads a body of {@code /tables} whose table is managed. */
  static DeltaRequest create(Fields body) {
    if (!body.text("data_source_format").equalsIgnoreCase(DeltaTables.FORMAT)) {
      throw body.invalid("data_source_format", "must be DELTA, unless the table is EXTERNAL");
    }
    List<Fields> columns = body.objects("columns");
    return new DeltaRequest.CreateStaged(
        new TableDefinition(
            DeltaTables.FORMAT,
            body.text("storage_location"),
            UnityColumns.read(columns),
            UnityColumns.layout(columns),
            body.optionalText("comment"),
            body.properties("properties")));
  }

  /** Reads a body of {@code /delta/preview/commits}. */
  static DeltaRequest commit(Fields body) {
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
    return new DeltaRequest.Ratify(
        Ids.parse(body.text("table_id")),
        body.has("commit_info")
            ? RatifiedCommit.read(body.object("commit_info"), ClassicRequests::spell)
            : null,
        body.has("metadata") ? description(body) : null,
        body.has("uniform") ? conversion(body.object("uniform").object("iceberg")) : null,
        body.has("latest_backfilled_version")
            ? Long.valueOf(body.longInteger("latest_backfilled_version"))
            : null);
  }

  /** This API's name for a field that Delta's own has too. */
  static String spell(String field) {
    return field.replace('-', '_');
  }

  private static DeltaRequest.Description description(Fields body) {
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
    return new DeltaRequest.Description(
        UnityColumns.read(columns),
        UnityColumns.layout(columns),
        metadata.has("description") ? metadata.text("description") : null,
        properties);
  }

  private static DeltaRequest.Conversion conversion(Fields iceberg) {
    String base = "base_converted_delta_version";
    return new DeltaRequest.Conversion(
        iceberg.text("metadata_location"),
        iceberg.longInteger("converted_delta_version"),
        millis(iceberg, "converted_delta_timestamp"),
        iceberg.has(base) ? Long.valueOf(iceberg.longInteger(base)) : null);
  }

  private static long millis(Fields json, String field) {
    try {
      return Instant.parse(json.text(field)).toEpochMilli();
    } catch (DateTimeParseException | ArithmeticException e) {
      throw json.invalid(field, "must be a time such as 2030-01-02T03:04:05Z");
    }
  }
}
