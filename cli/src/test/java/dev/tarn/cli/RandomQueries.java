package dev.tarn.cli;

import static java.util.stream.Collectors.joining;

import java.util.List;
import java.util.Random;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** Rows of awkward values, and queries over them whose answers depend on no order of rows. */
record RandomQueries(Random random) {
  static final String COLUMNS =
      "id INT, k INT, d DOUBLE, f FLOAT, m DECIMAL(20,2), w STRING, day DATE, ts TIMESTAMP, ms TIMESTAMP_NTZ(%s), ok BOOLEAN, s STRUCT<k INT>";

  /** The values of a column, and further constants that it is compared with. */
  private record Values(String name, String type, String stored, String others) {}

  private static final List<Values> VALUES =
      List.of(
          new Values("k", "INT", "-1|0|1|2|3", "1.5|2.0::DOUBLE|3000000000|-2147483647|'2'"),
          new Values("d", "DOUBLE", "'nan'|'-0.0'|0|0.1|'inf'|'-inf'|7", "0.1::FLOAT|1e300"),
          new Values("f", "FLOAT", "'nan'|'-0.0'|0|0.1|16777216", "0.1::DOUBLE|16777217"),
          new Values("m", "DECIMAL(20,2)", "-1.5|0|2.25|123456789012345678.91", "2.251|-1.499|2"),
          new Values(
              "w",
              "VARCHAR",
              "''|' '|'a'|'A'|'a/%'|'ｚ'|'😀'|repeat('z', 70)",
              "'b'|repeat('z', 69)"),
          new Values(
              "day",
              "DATE",
              "'1500-03-01'|'1969-12-31'|'2030-01-01'|'2030-01-02'",
              "TIMESTAMP '2030-01-01 12:00'|'infinity'|TIMESTAMPTZ '2030-01-02 01:00:00+01'"),
          new Values(
              "ts",
              "TIMESTAMPTZ",
              "'1969-12-31 23:59:59.999999'|'2030-01-01 23:30:00-02'|'2030-01-01 00:00:00.000501'",
              "DATE '2030-01-02'|TIMESTAMP '2030-01-01 00:00:00.0005'|'290000-01-01'"),
          new Values(
              "ms",
              "TIMESTAMP",
              "'1969-12-31 23:59:59.999'|'2030-01-01 00:00:00.001'|'2030-01-02'",
              "'2030-01-01 00:00:00.0014'|'2030-01-01 00:00:00.0006'|'1969-12-31 23:59:59.9995'"),
          new Values("ok", "BOOLEAN", "true|false", "1"),
          new Values("s", "STRUCT(k INT)", "{k: 1}|{k: 3}|{k: NULL}", "{k: 2}"));

  private static final List<String> CONDITIONS =
      """
      @s.k = 3
      @s.k IS NULL
      @w COLLATE nocase = 'A'
      @w LIKE 'a%'
      @w ILIKE 'a%'
      starts_with(@w, 'zz')
      @ts::DATE = '2030-01-02'
      (@ts AT TIME ZONE 'America/New_York')::DATE = '2030-01-01'
      date_trunc('day', @ms) = '2030-01-01'
      year(@day) = 2030
      @k::VARCHAR < '2'
      @m::INT128 = 2
      @k + 1 = 3
      -@k > 0
      coalesce(@k, 2) = 2
      @k = @s.k
      @id BETWEEN 7 AND 12
      @ok
      NOT @ok
      """
          .lines()
          .toList();

  /** $T is a table, $a a condition on the alias a, $C a column, $J a join and $S a set operator. */
  static final List<String> SHAPES =
      """
      FROM $T a WHERE $a
      SELECT id FROM $T WHERE id >= 11 AND id <= 12
      SELECT a.id, b.id FROM $T a $J JOIN $T b ON a.k = b.k AND $a AND $b
      SELECT a.id, b.id FROM $T a $J JOIN $T b ON a.$C = b.$C WHERE $a
      SELECT a.id, b.id FROM $T a $J JOIN $T b ON a.$C IS NOT DISTINCT FROM b.$C WHERE $b
      SELECT a.id, k FROM $T a $J JOIN $T b USING (k) WHERE k > 0 AND $a
      SELECT id FROM $T a SEMI JOIN $T b ON a.k = b.k AND $b WHERE $a
      SELECT id FROM $T a ANTI JOIN $T b ON a.$C = b.$C AND $b WHERE $a
      SELECT a.id, b.id FROM $T a ASOF JOIN $T b ON a.id > b.id WHERE $b
      SELECT a.id, b.id FROM $T a ASOF LEFT JOIN $T b ON a.k = b.k AND a.id > b.id WHERE a.id > 9 AND $a
      SELECT a.id, n FROM $T a, LATERAL (SELECT b.id n FROM $T b WHERE b.k = a.k AND $b ORDER BY 1 LIMIT 2) WHERE $a
      SELECT id, (SELECT count(*) FROM $T b WHERE b.id < a.id AND $b) n FROM $T a WHERE $a
      SELECT id FROM $T a WHERE k NOT IN (SELECT k FROM $T b WHERE $b)
      SELECT id FROM $T a WHERE $a OR NOT EXISTS (FROM $T b WHERE b.k = a.k AND $b)
      SELECT id, k > ALL (SELECT k FROM $T b WHERE $b) n FROM $T a WHERE $a
      SELECT k FROM (SELECT k, w FROM $T a WHERE $a $S SELECT k, w FROM $T b WHERE $b) WHERE k < 3
      SELECT id FROM (FROM $T $S FROM $T b WHERE $b) a WHERE $a
      SELECT id, k FROM (SELECT id, w FROM $T a WHERE $a UNION ALL BY NAME SELECT k, id FROM $T) WHERE k IS NULL
      WITH c AS (FROM $T) SELECT a.id, b.w FROM c a, c b WHERE $a AND $b
      WITH c AS MATERIALIZED (FROM $T) SELECT id, (SELECT count(w) FROM c) FROM c a WHERE $a
      WITH c AS NOT MATERIALIZED (FROM $T) SELECT id FROM c a WHERE $a $S SELECT id FROM c b WHERE $b
      WITH RECURSIVE r(n) AS (SELECT id FROM $T a WHERE $a UNION SELECT id FROM r, $T b WHERE id = n + 1 AND $b) FROM r WHERE n > 5
      SELECT id, n FROM (SELECT *, count(*) OVER (PARTITION BY $C) n FROM $T) a WHERE $a
      SELECT id, lag(w) OVER (ORDER BY id) FROM $T a QUALIFY row_number() OVER (PARTITION BY k ORDER BY id) = 1 AND $a
      SELECT id FROM (SELECT DISTINCT ON (k) * FROM $T ORDER BY k, id) a WHERE $a
      SELECT id FROM (FROM $T ORDER BY $C DESC, id LIMIT 9 OFFSET 2) a WHERE $a
      SELECT count(*) FROM (FROM $T LIMIT 5 OFFSET 7)
      SELECT count(*) FROM (FROM $T a WHERE $a LIMIT 3 OFFSET 1)
      SELECT count(*) FROM (FROM (FROM $T LIMIT 20 OFFSET 3) LIMIT 50%)
      SELECT (SELECT count(*) FROM (FROM $T LIMIT 2)) n, max(id) FROM $T a WHERE $a
      SELECT count(*) FROM (FROM (FROM $T USING SAMPLE 9 ROWS) LIMIT 8)
      SELECT count(*) FROM (SELECT unnest(range(k)) FROM $T LIMIT 15)
      SELECT k, ok, count(*) FROM $T a WHERE $a GROUP BY CUBE (k, ok) HAVING k IS NULL OR k = 2
      SELECT count(COLUMNS(*)), count(*) FILTER ($b) FROM $T b
      SELECT a FROM $T a WHERE COLUMNS('^(k|m)$') > 0
      SELECT min(k), max(w), min(ts), max(day), count(*) FROM $T
      PIVOT (SELECT id, k, ok FROM $T a WHERE $a) ON k IN (1, 2) USING sum(id)
      WITH c AS (FROM $T a WHERE id < 9 OR $a) FROM (PIVOT c ON k, id % 11 USING sum(id) GROUP BY ok) WHERE ok
      UNPIVOT (SELECT id, k, s.k AS j FROM $T a WHERE $a) ON k, j
      """
          .lines()
          .toList();

  /** A query for a file's rows. They have few values, so that statistics often rule it out. */
  String rows(int firstId, int count) {
    List<List<String>> few =
        VALUES.stream().map(column -> List.of(stored(column), stored(column))).toList();
    return IntStream.range(firstId, firstId + count)
        .mapToObj(id -> few.stream().map(this::pick).collect(joining(", ", "(" + id + ", ", ")")))
        .collect(joining(", ", "VALUES ", ""));
  }

  String query(String shape, List<String> tables) {
    String column = pick(VALUES).name();
    return Pattern.compile("\\$[TCJSab]")
        .matcher(shape)
        .replaceAll(
            hole ->
                Matcher.quoteReplacement(
                    switch (hole.group()) {
                      case "$T" -> pick(tables);
                      case "$C" -> column;
                      case "$J" -> pick("INNER|LEFT|RIGHT|FULL");
                      case "$S" -> pick("UNION|UNION ALL|EXCEPT|EXCEPT ALL|INTERSECT");
                      default -> condition().replace("@", hole.group().substring(1) + ".");
                    }));
  }

  private String condition() {
    Values column = pick(VALUES);
    String name = "@" + column.name();
    String value = random.nextInt(3) == 0 ? pick(column.others()) : stored(column);
    return switch (random.nextInt(12)) {
      case 0 -> "(%s %s %s)".formatted(condition(), pick("AND|OR"), condition());
      case 1 -> "(%s) %s".formatted(condition(), pick("IS NOT TRUE|IS NULL|= false"));
      case 2, 3 -> pick(CONDITIONS);
      case 4 -> name + pick(" IS NULL| IS NOT NULL");
      case 5 -> "%s %s (%s, %s)".formatted(name, pick("IN|IN|NOT IN"), value, stored(column));
      case 6 -> "(%1$s < %2$s OR %1$s = %3$s)".formatted(name, value, stored(column));
      case 7 ->
          "(%s %s %s)".formatted(name, pick("<>|IS DISTINCT FROM|IS NOT DISTINCT FROM"), value);
      default -> "%s %s %s".formatted(name, pick("=|<|<=|>|>="), value);
    };
  }

  private String stored(Values column) {
    return "CAST(%s AS %s)".formatted(pick(column.stored() + "|NULL"), column.type());
  }

  private String pick(String choices) {
    return pick(List.of(choices.split("\\|", -1)));
  }

  private <T> T pick(List<T> choices) {
    return choices.get(random.nextInt(choices.size()));
  }
}
