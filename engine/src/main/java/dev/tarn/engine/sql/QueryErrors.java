package dev.tarn.engine.sql;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.base.Splitter;
import dev.tarn.api.error.InternalException;
import dev.tarn.api.error.InvalidArgumentException;
import dev.tarn.api.error.StorageException;
import dev.tarn.api.error.TarnException;
import dev.tarn.api.error.UnavailableException;
import dev.tarn.api.error.UnsupportedException;
import dev.tarn.engine.duckdb.Declined;
import dev.tarn.engine.duckdb.Limits;
import dev.tarn.engine.duckdb.Sql;
import dev.tarn.engine.input.Suggestion;
import dev.tarn.engine.sql.text.QueryText;
import java.io.IOException;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Words DuckDB's errors, and places them in what the user typed. */
public final class QueryErrors {
  private static final Pattern AS_OF =
      Pattern.compile("(?is).*\\b(version|timestamp)\\s+as\\s+of\\b.*");

  private static final Pattern NO_SUCH_COLUMN =
      Pattern.compile(
          "(?s)(?:Table|Values list) \"(.*?)\" does not have a column named \"(.*?)\"(\\s.*|)");
  private static final Pattern QUOTED = Pattern.compile("\"([^\"]*)\"");

  private QueryErrors() {}

  /** The failure of SQL that nobody typed. */
  public static TarnException of(Declined failure) {
    return of(failure, QueryText.join());
  }

  /** The failure of running exactly this text. */
  public static TarnException of(Declined failure, QueryText text) {
    if (failure.getCause() instanceof TarnException known) {
      return known;
    }
    String message = String.valueOf(failure.getMessage());
    if (failure.getCause() instanceof IOException) {
      return new StorageException("Cannot run the query: %s.".formatted(message), failure);
    }
    int json = message.indexOf("{\"exception_type\"");
    if (json < 0) {
      return new UnsupportedException("DuckDB cannot run the query: %s.".formatted(message));
    }
    JsonNode error = DuckJson.read(message.substring(json));
    return of(
        error.path("exception_type").asText(),
        error.path("exception_message").asText(),
        error,
        text);
  }

  /** The error that {@link DuckJson} gave for this text. */
  static TarnException of(JsonNode error, QueryText text) {
    return of(error.path("error_type").asText(), error.path("error_message").asText(), error, text);
  }

  private static TarnException of(String type, String message, JsonNode error, QueryText text) {
    String cause = sentence(message, error, text);
    String placed =
        error.has("position")
            ? text.pointAt(text.indexOfByte(error.get("position").asLong()), cause)
            : cause;
    return switch (type.toLowerCase(Locale.ROOT)) {
      case "out of memory" ->
          new UnsupportedException(
              "The query needs more memory or temporary space than it may use (%s). Narrow it, or run it in Spark, Flink or Trino, which are for work that is too large for one machine."
                  .formatted(message.lines().findFirst().orElse("").strip()),
              new Limits.Exceeded(message.contains("max_temp_directory_size")));
      case "interrupt" -> cancelled();
      case "io" -> new StorageException(placed, null);
      case "internal", "fatal" -> new InternalException("DuckDB has failed: " + cause, null);
      case "not implemented" -> new UnsupportedException(placed);
      default -> new InvalidArgumentException(placed);
    };
  }

  public static TarnException cancelled() {
    return new UnavailableException("The query was cancelled.", null);
  }

  private static String sentence(String message, JsonNode error, QueryText text) {
    String name = error.path("name").asText();
    if (error.path("error_subtype").asText().equals("COLUMN_NOT_FOUND")) {
      String question =
          Suggestion.question(
              name,
              Splitter.on(',')
                  .splitToStream(error.path("candidates").asText())
                  .map(each -> each.substring(each.lastIndexOf('.') + 1))
                  .toList());
      boolean quoted =
          text.toString().startsWith("\"", text.indexOfByte(error.path("position").asLong()));
      return "There is no column '%s'.%s"
          .formatted(
              name, question.isEmpty() && quoted ? " Text goes in single quotes." : question);
    }
    Matcher missing = NO_SUCH_COLUMN.matcher(message);
    if (missing.matches()) {
      List<String> columns =
          QUOTED.matcher(missing.group(3)).results().map(each -> each.group(1)).toList();
      return "There is no column '%s' in %s.%s"
          .formatted(
              missing.group(2), missing.group(1), Suggestion.question(missing.group(2), columns));
    }
    // The advice on extensions is for DuckDB's own shell.
    String plain =
        StandIn.hiddenIn(Sql.unwrapped(message))
            .replaceAll("(?<=(Candidate tables:|,) \")memory\\.", "")
            .replaceFirst("\\(use: ('.*') or \\1\\)", "(give the tables aliases)")
            .replaceFirst(
                "(?s)^Table with name (.*) does not exist!.*",
                "A function cannot take the table $1 by its name. Select from the table instead")
            .replaceFirst(
                "(?s), but it exists in the (\\w+) extension.*",
                ": it is in DuckDB's $1 extension, which Tarn does not load")
            .replaceFirst("(?s)\\s*Candidate (functions|macros):.*", "")
            .replaceAll("(?<=\\w)\n(?=Candidate)", ". ")
            .replaceAll("\\s*\n\\s*", " ")
            .strip();
    if (plain.isEmpty()) {
      return "The query has failed.";
    }
    return plain.substring(0, 1).toUpperCase(Locale.ROOT)
        + plain.substring(1)
        + (plain.matches("(?s).*[.!?]") ? "" : ".")
        + (error.path("error_subtype").asText().equals("SYNTAX_ERROR") ? hint(text) : "");
  }

  /** For what other dialects spell otherwise. */
  private static String hint(QueryText text) {
    if (text.tokens().stream().anyMatch(token -> token.text().matches("[‘’“”].*"))) {
      return " It has curly quotes, where SQL needs straight ones.";
    }
    return AS_OF.matcher(text.toString()).matches()
        ? " For an earlier version, write AT (VERSION => 3) or AT (TIMESTAMP => '2030-01-31') after the table."
        : "";
  }
}
