package dev.tarn.acceptance.spark;

import static org.apache.spark.sql.functions.col;
import static org.apache.spark.sql.functions.lit;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.ObjectMapper;
import dev.tarn.acceptance.RandomTables;
import dev.tarn.acceptance.SharedServer;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.assertj.core.api.SoftAssertions;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import scala.jdk.javaapi.CollectionConverters;

/** Spark reads {@link RandomTables} through each format's connector, and through mirrors. */
class RandomTablesIT {
  @RegisterExtension static final Spark spark = new Spark(new SharedServer(RandomTables::serve));

  /** A query takes Spark long, so each table gets only some of its filters. */
  private static final int FILTERS = Integer.getInteger("tarn.filters", 4);

  record Field(String name, String type, boolean partition, boolean added, boolean widened) {}

  record Filter(String column, String operator, int operand, List<Integer> ids) {}

  record Table(
      String name,
      String format,
      String location,
      List<Field> columns,
      List<List<Object>> rows,
      List<Filter> filters) {
    @Override
    public String toString() {
      return name;
    }
  }

  @BeforeAll
  static void useJavasOwnDates() {
    spark.run("SET spark.sql.datetime.java8API.enabled = true");
  }

  static List<Arguments> tables() throws IOException {
    List<Arguments> reads = new ArrayList<>();
    try (Stream<Path> files = Files.list(RandomTables.FOLDER)) {
      for (Path file : files.filter(name -> name.toString().endsWith(".json")).sorted().toList()) {
        Table table = new ObjectMapper().readValue(file.toFile(), Table.class);
        // Spark 4.0 has no type for a time of day.
        if (table.columns().stream().anyMatch(field -> field.type().matches(".*\\bTIME\\b.*"))) {
          continue;
        }
        if (table.format().equals("delta")) {
          reads.add(Arguments.of(table, "spark_catalog.delta.`" + table.location() + "`"));
        } else if (table.format().equals("paimon")) {
          reads.add(Arguments.of(table, "main_paimon.default." + table));
        }
        reads.add(Arguments.of(table, "main.default." + table));
      }
    }
    return reads;
  }

  @ParameterizedTest
  @MethodSource("tables")
  void readsWholeAndFiltered(Table table, String name) {
    Dataset<Row> read = spark.session().table(name);
    List<Row> rows = new ArrayList<>(read.collectAsList());
    rows.sort(Comparator.comparing(RandomTablesIT::id));
    List<String> columns = table.columns().stream().map(Field::name).toList();
    SoftAssertions softly = new SoftAssertions();

    assertThat(read.columns()).containsExactlyElementsOf(columns);
    for (int i = 0; i < columns.size(); i++) {
      int index = i;
      softly
          .assertThat(rows.stream().map(row -> plain(row.get(index))).toList())
          .as("%s", table.columns().get(i))
          .isEqualTo(table.rows().stream().map(row -> row.get(index)).toList());
    }
    for (Filter filter : some(table, name)) {
      Column test = test(filter, rows.get(filter.operand()).getAs(filter.column()));
      softly
          .assertThat(read.filter(test).select("id").collectAsList())
          .as("%s %s", table.columns().get(columns.indexOf(filter.column())), filter)
          .map(RandomTablesIT::id)
          .containsExactlyInAnyOrderElementsOf(filter.ids());
    }
    softly.assertAll();
  }

  @Test
  void tarnReadsTheLegacyCalendarAsSparkDoes() {
    spark.run(
        """
        SET spark.sql.parquet.datetimeRebaseModeInWrite = LEGACY;
        SET spark.sql.parquet.int96RebaseModeInWrite = LEGACY
        """);
    String values =
        """
        SELECT date(t) AS day, timestamp(t) AS at, array(timestamp(t)) AS nested FROM VALUES
          '0001-01-01 00:00:00', '0100-03-01 00:00:00', '1000-02-28 23:59:59.999999', '1500-03-01 12:00:00',
          '1582-10-04 23:30:00', '1582-10-10 12:00:00', '1582-10-15 00:30:00', '1883-11-18 11:59:00',
          '1899-12-31 23:59:59', '2030-01-02 03:04:05' AS v(t)
        """;
    String folder = spark.path("legacy");
    for (String zone : List.of("UTC", "America/Los_Angeles", "Asia/Kolkata", "Europe/Amsterdam")) {
      for (String type : List.of("INT96", "TIMESTAMP_MICROS")) {
        spark.run(
            "SET TIME ZONE '%s'; SET spark.sql.parquet.outputTimestampType = %s"
                .formatted(zone, type));
        spark.session().sql(values).coalesce(1).write().mode("append").parquet(folder);
      }
    }
    spark.run("SET TIME ZONE 'UTC'");

    spark.tarn("table create main.default.legacy --format ICEBERG --from " + folder);

    try {
      assertThat(spark.rows("SELECT * FROM main.default.legacy"))
          .hasSize(80)
          .isEqualTo(spark.rows("SELECT * FROM parquet.`" + folder + "`"));
    } finally {
      spark.tarn("table delete main.default.legacy");
    }
  }

  /** Those for NaN and for partitions come first. */
  private static List<Filter> some(Table table, String name) {
    List<Filter> filters = new ArrayList<>(table.filters());
    Collections.shuffle(filters, new Random(name.startsWith("main.") ? 1 : 2));
    Stream<Filter> nan = filters.stream().filter(filter -> ranksNan(table, filter)).limit(1);
    Stream<Filter> partition =
        filters.stream().filter(filter -> field(table, filter).partition()).limit(1);
    return Stream.of(nan, partition, filters.stream())
        .flatMap(some -> some)
        .distinct()
        .limit(FILTERS)
        .toList();
  }

  private static boolean ranksNan(Table table, Filter filter) {
    return field(table, filter).type().matches("FLOAT|DOUBLE")
        && filter.operator().matches("nan|>=");
  }

  private static Field field(Table table, Filter filter) {
    return table.columns().stream()
        .filter(field -> field.name().equals(filter.column()))
        .findAny()
        .orElseThrow();
  }

  private static Column test(Filter filter, Object operand) {
    Column column = col("`" + filter.column() + "`");
    return switch (filter.operator()) {
      case "=" -> column.equalTo(lit(operand));
      case "<=" -> column.leq(lit(operand));
      case ">=" -> column.geq(lit(operand));
      case "null" -> column.isNull();
      case "not null" -> column.isNotNull();
      case "nan" -> column.equalTo(lit(Float.NaN));
      default -> throw new AssertionError(filter);
    };
  }

  private static int id(Row row) {
    return row.getAs("id");
  }

  /** A value as {@code ExpectedRows} spells it. */
  private static Object plain(Object value) {
    if (value instanceof Row row) {
      return IntStream.range(0, row.size()).mapToObj(i -> plain(row.get(i))).toList();
    } else if (value instanceof scala.collection.Seq<?> list) {
      return CollectionConverters.asJava(list).stream().map(RandomTablesIT::plain).toList();
    } else if (value instanceof scala.collection.Map<?, ?> map) {
      Map<Object, Object> entries = new HashMap<>();
      CollectionConverters.asJava(map).forEach((key, item) -> entries.put(plain(key), plain(item)));
      return entries;
    }
    return value == null ? null : scalar(value).toString();
  }

  private static Object scalar(Object value) {
    if (value instanceof Float || value instanceof Double) {
      double number = ((Number) value).doubleValue();
      return Double.isNaN(number) ? "NaN" : Double.doubleToLongBits(number);
    } else if (value instanceof BigDecimal decimal) {
      return decimal.toPlainString();
    } else if (value instanceof LocalDate day) {
      return day.toEpochDay();
    } else if (value instanceof LocalDateTime time) {
      return scalar(time.toInstant(ZoneOffset.UTC));
    } else if (value instanceof Instant instant) {
      return instant.getEpochSecond() * 1_000_000 + instant.getNano() / 1000;
    } else if (value instanceof byte[] bytes) {
      return HexFormat.of().formatHex(bytes);
    }
    // Spark has a UUID as text.
    return value instanceof String text && text.matches("\\p{XDigit}{8}-[-\\p{XDigit}]{27}")
        ? text.replace("-", "")
        : value;
  }
}
