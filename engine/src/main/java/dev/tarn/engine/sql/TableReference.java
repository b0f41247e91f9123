package dev.tarn.engine.sql;

import com.fasterxml.jackson.databind.JsonNode;
import dev.tarn.api.error.InvalidArgumentException;
import dev.tarn.api.rows.AsOf;
import dev.tarn.api.type.Type;
import dev.tarn.engine.sql.text.QueryText;
import dev.tarn.engine.sql.text.Token;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The tokens of a query that name a table, and perhaps its version. */
final class TableReference {
  private final QueryText text;
  private final JsonNode node;
  private final List<String> path;
  private final int first;

  TableReference(SyntaxTree query, JsonNode node) {
    this.text = query.text();
    this.node = node;
    this.path = SyntaxTree.path(node);
    this.first =
        find(text, path, query.start(node).orElse(0))
            .orElseThrow(
                () ->
                    new InvalidArgumentException(
                        query.pointAt(node, "Write this name plainly, or in double quotes.")));
  }

  /** The first token from a character on at which a dotted name is spelled. */
  static OptionalInt find(QueryText text, List<String> parts, int from) {
    List<Token> tokens = text.tokens();
    return IntStream.range(0, tokens.size() - 2 * (parts.size() - 1))
        .filter(i -> tokens.get(i).start() >= from && !text.has(i - 1, "."))
        .filter(
            i ->
                IntStream.range(0, parts.size())
                    .allMatch(
                        part ->
                            tokens.get(i + 2 * part).unquoted().equals(parts.get(part))
                                && (part == 0 || text.has(i + 2 * part - 1, "."))))
        .findFirst();
  }

  List<String> path() {
    return path;
  }

  /** As in {@code FROM 'orders.csv'}. */
  boolean isFile() {
    return path.size() == 1 && text.tokens().get(first).kind() == Token.Kind.STRING;
  }

  String pointAt(String message) {
    return text.pointAt(text.tokens().get(first).start(), message);
  }

  /** Evaluates {@code AT (VERSION => …)} or {@code AT (TIMESTAMP => …)}. */
  @Nullable AsOf asOf(Execution execution) {
    if (!node.has("at_clause")) {
      return null;
    }
    if (node.get("at_clause").findValue("subquery") != null) {
      throw new InvalidArgumentException(pointAt("AT takes a constant, and no query."));
    }
    QueryText value = text.between(at() + 5, text.closing(at() + 1));
    AsOf asOf =
        node.get("at_clause").path("unit").asText().equalsIgnoreCase("TIMESTAMP")
            ? time(execution, value)
            : version(execution, value);
    if (asOf == null) {
      throw new InvalidArgumentException(
          pointAt("AT takes a VERSION, which is a whole number or a tag's name, or a TIMESTAMP."));
    }
    return asOf;
  }

  /** The edits that put another name in its place. */
  List<QueryText.Edit> renamed(String name) {
    List<QueryText.Edit> edits = new ArrayList<>(List.of(edit(first, last(), name)));
    if (node.has("at_clause")) {
      edits.add(edit(at(), text.closing(at() + 1), " "));
    }
    return edits;
  }

  private static @Nullable AsOf time(Execution execution, QueryText value) {
    Long micros =
        execution
            .run(
                QueryText.join("SELECT epoch_us((", value, ")::TIMESTAMPTZ)"),
                row -> Optional.ofNullable(row.getObject(1, Long.class)))
            .get(0)
            .orElse(null);
    return micros == null ? null : AsOf.time((Instant) TimeCounts.value(Type.TIMESTAMP, micros));
  }

  private static @Nullable AsOf version(Execution execution, QueryText value) {
    Object version =
        execution
            .run(QueryText.join("SELECT ", value), row -> Optional.ofNullable(row.getObject(1)))
            .get(0)
            .orElse(null);
    if (version instanceof String tag) {
      return AsOf.tag(tag);
    }
    return version instanceof Integer || version instanceof Long
        ? AsOf.version(((Number) version).longValue())
        : null;
  }

  private int last() {
    return first + 2 * (path.size() - 1);
  }

  private int at() {
    return IntStream.range(last() + 1, text.tokens().size())
        .filter(i -> text.has(i, "AT", "(") && text.has(i + 3, "=", ">"))
        .findFirst()
        .orElseThrow(
            () -> new InvalidArgumentException(pointAt("Write the version as AT (VERSION => 3).")));
  }

  private QueryText.Edit edit(int from, int to, String replacement) {
    return new QueryText.Edit(
        text.tokens().get(from).start(), text.tokens().get(to).end(), replacement);
  }
}
