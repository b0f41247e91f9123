package dev.tarn.acceptance.s3;

import dev.tarn.api.type.Column;
import dev.tarn.api.type.Type;
import java.util.List;
import java.util.Random;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * Makes up statements whose outcome is certain. In them {@code $t} stands for the table, and {@code
 * $n} for a column that may be renamed.
 */
final class RandomChanges {
  /** Some have the names that Tarn gives to columns of its own. */
  static final List<Column> COLUMNS =
      List.of(
          Column.of("id", Type.INT),
          Column.of("part", Type.STRING),
          Column.of("n", Type.LONG),
          Column.of("c0", Type.DOUBLE),
          Column.of("action", Type.STRING),
          Column.of("clause", Type.TIMESTAMP),
          Column.of(
              "nest",
              Type.struct(Column.of("a", Type.INT), Column.of("tags", Type.array(Type.STRING)))));

  static final String IN_DUCKDB =
      "id INT, part VARCHAR, n BIGINT, c0 DOUBLE, action VARCHAR, clause TIMESTAMPTZ, nest STRUCT(a INT, tags VARCHAR[])";

  private static final Pattern BLANK = Pattern.compile("<([a-z]+)>");

  private final Random random;
  private int nextId;

  RandomChanges(Random random) {
    this.random = random;
  }

  String insert() {
    return "INSERT INTO $t VALUES "
        + IntStream.range(0, 6)
            .mapToObj(i -> fill("(<new>, <rest>)"))
            .collect(Collectors.joining(", "));
  }

  String next() {
    return random.nextInt(6) == 0 ? insert() : fill("<statement>");
  }

  private String fill(String text) {
    return BLANK
        .matcher(text)
        .replaceAll(blank -> Matcher.quoteReplacement(fill(choose(blank.group(1)))));
  }

  private String choose(String blank) {
    return switch (blank) {
      case "statement" ->
          any(
              "INSERT INTO $t SELECT * REPLACE (<new> AS id) FROM $t t WHERE <if> ORDER BY t.id, part, t::VARCHAR LIMIT 1",
              "INSERT INTO $t (part, id) SELECT <part>, <new> WHERE NOT EXISTS (FROM $t t WHERE <if>)",
              "UPDATE $t t SET <set> WHERE <if>",
              "UPDATE $t t SET <set> WHERE <if>",
              "UPDATE $t t SET $n = s.v FROM <source> WHERE s.k = t.id AND <if>",
              "WITH s AS (SELECT max(id) AS k FROM $t) UPDATE $t t SET <set> FROM s WHERE t.id < k AND <if>",
              "DELETE FROM $t t WHERE <if> AND <if>",
              "DELETE FROM $t t USING $t u WHERE u.part = t.part AND u.id < t.id AND <if>",
              "MERGE INTO $t t USING <source> ON <on> <matched> <unmatched>",
              "MERGE INTO $t t USING <source> ON <on> <matched> <unmatched>",
              "MERGE INTO $t t USING <source> ON <on> <unmatched> WHEN NOT MATCHED BY SOURCE AND <test> THEN <act>");
      case "source" ->
          any(
              "(SELECT DISTINCT ON (k) * FROM (VALUES (<id>, <n>), (<id>, <n>), (<new>, <n>)) v(k, v) ORDER BY k, v) s",
              "(SELECT id + 1 AS k, max($n) AS v FROM $t t WHERE <if> GROUP BY ALL) s");
      case "on" ->
          any("t.id = s.k", "s.k = t.id AND <test>", "t.id + 0 = s.k", "t.id = s.k AND s.v > 2");
      case "matched" ->
          any(
              "WHEN MATCHED THEN <act>",
              "WHEN MATCHED AND <test> THEN <act> WHEN MATCHED THEN UPDATE SET $n = s.v",
              "WHEN MATCHED AND s.v > 3 THEN DO NOTHING WHEN MATCHED AND <test> THEN <act>");
      case "unmatched" ->
          any(
              "WHEN NOT MATCHED THEN INSERT VALUES (s.k, <rest>)",
              "WHEN NOT MATCHED AND s.v < 5 THEN INSERT ($n, id, part) VALUES (s.v, s.k, <part>)");
      case "act" -> any("DELETE", "UPDATE SET <assign>", "UPDATE SET <assign>");
      case "set" ->
          any(
              "<assign>",
              "<assign>",
              "<assign>",
              "$n = (SELECT count(*) FROM $t u WHERE u.id < t.id)");
      case "assign" ->
          any(
              "$n = t.$n + 1",
              "$n = t.nest.a, nest = {'a': t.$n, 'tags': t.nest.tags || [t.part]}",
              "part = <part>",
              "id = t.id + 1",
              "id = -t.id, part = <part>",
              "c0 = <double>, action = <code>",
              "(clause, nest) = (<time>, <nest>)",
              "action = DEFAULT");
      case "if" ->
          any(
              "<test>",
              "<test>",
              "(<test> OR <test>)",
              "NOT (<test> AND <test>)",
              "t.$n NOT IN (SELECT u.nest.a FROM $t u WHERE u.part = <part>)",
              "t.id IN (SELECT max(id) FROM $t GROUP BY part)",
              "EXISTS (FROM $t u WHERE u.$n = t.$n AND u.id <> t.id)",
              "t.$n > (SELECT min(u.$n) FROM $t u WHERE u.part = t.part)");
      case "test" ->
          any(
              "t.id <is> <id>",
              "t.part <is> <part>",
              "t.$n <is> <n>",
              "t.$n NOT IN (<n>, <n>)",
              "t.c0 <is> <double>",
              "t.action <is> <code>",
              "t.clause <is> <time>",
              // DuckDB itself fails where a field in Parquet IS NOT DISTINCT FROM NULL.
              "t.nest.a <is> 2",
              "t.nest IS NULL");
      case "is" -> any("=", "<>", "<", ">=", ">", "IS DISTINCT FROM", "IS NOT DISTINCT FROM");
      case "rest" -> "<part>, <n>, <double>, <code>, <time>, <nest>";
      case "new" -> Integer.toString(nextId += 2);
      case "id" -> Integer.toString(random.nextInt(nextId));
      case "part" -> any("'a'", "'a'", "'b'", "'é/ %'");
      case "n" -> any("NULL::INT", "0", "1", "2", "3", "4", "7");
      case "double" -> any("NULL", "'nan'", "'-inf'", "0.1", "2", "1e300") + "::DOUBLE";
      case "code" -> any("NULL", "''", "'x'", "'x '", "'ééé'");
      case "time" ->
          any(
                  "NULL",
                  "'1969-12-31 23:59:59.999999Z'",
                  "'2030-03-02 00:00:00.000001Z'",
                  "'1500-01-01 00:00:00Z'")
              + "::TIMESTAMPTZ";
      case "nest" -> any("NULL", "{'a': <n>, 'tags': [<code>, 'z']}", "{'a': <n>, 'tags': []}");
      default -> throw new IllegalArgumentException(blank);
    };
  }

  private String any(String... choices) {
    return choices[random.nextInt(choices.length)];
  }
}
