package dev.tarn.server.protocol.gravitino;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.tarn.api.maintenance.Analyze;
import dev.tarn.api.maintenance.MaintenanceTask;
import dev.tarn.api.maintenance.Optimize;
import dev.tarn.api.maintenance.Vacuum;
import dev.tarn.json.Fields;
import dev.tarn.json.Json;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Tarn's tasks as Gravitino's job templates. The first two have the names of Gravitino's own. */
enum JobTemplate {
  OPTIMIZE(
      "builtin-iceberg-rewrite-data-files",
      "Optimizes a Delta, Iceberg or Paimon table.",
      "where_clause",
      "sort_order"),
  ANALYZE("builtin-iceberg-update-stats", "Analyzes a Delta, Iceberg or Paimon table."),
  VACUUM("builtin-vacuum", "Vacuums a Delta, Iceberg or Paimon table.", "older_than");

  static final String CATALOG = "catalog_name";
  static final String TABLE = "table_identifier";

  final String title;
  private final String comment;

  @SuppressWarnings("ImmutableEnumChecker")
  private final List<String> options;

  JobTemplate(String title, String comment, String... options) {
    this.title = title;
    this.comment = comment;
    this.options = List.of(options);
  }

  static JobTemplate named(String title) {
    return Stream.of(values())
        .filter(each -> each.title.equals(title))
        .findFirst()
        .orElseThrow(
            () ->
                Missing.of(
                    "JobTemplate",
                    "There is no job template '%s'. There are: %s."
                        .formatted(title, String.join(", ", titles()))));
  }

  static List<String> titles() {
    return Stream.of(values()).map(each -> each.title).toList();
  }

  static JobTemplate of(MaintenanceTask task) {
    return task instanceof Optimize ? OPTIMIZE : task instanceof Vacuum ? VACUUM : ANALYZE;
  }

  /**
   * Gravitino's callers also pass settings for Spark, which only the server's own may name here.
   */
  MaintenanceTask task(Fields conf) {
    return switch (this) {
      case OPTIMIZE ->
          new Optimize(
              given(conf, "where_clause").orElse(null),
              given(conf, "sort_order").map(JobTemplate::columns).orElse(List.of()),
              false);
      case ANALYZE -> Analyze.DEFAULT;
      case VACUUM -> new Vacuum(GravitinoPolicies.age(conf, "older_than"), false, false);
    };
  }

  JsonNode json() {
    ObjectNode json =
        Json.object()
            .put("jobType", "shell")
            .put("name", title)
            .put("comment", comment)
            .put("executable", "tarn");
    json.set(
        "arguments",
        Json.strings(
            Stream.concat(Stream.of(CATALOG, TABLE), options.stream())
                .map(name -> "{{" + name + "}}")
                .toList()));
    json.putObject("environments");
    json.putObject("customFields");
    json.putArray("scripts");
    json.putObject("audit").put("creator", "system").put("createTime", Instant.EPOCH.toString());
    return json;
  }

  private static Optional<String> given(Fields conf, String key) {
    return Optional.ofNullable(conf.optionalText(key)).filter(text -> !text.isBlank());
  }

  private static List<String> columns(String order) {
    return Stream.of(order.split(",", -1))
        .map(term -> term.strip().replaceFirst("(?i)\\sASC$", "").strip())
        .toList();
  }
}
