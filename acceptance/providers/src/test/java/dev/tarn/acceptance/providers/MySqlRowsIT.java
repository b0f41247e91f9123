package dev.tarn.acceptance.providers;

import static java.util.stream.Collectors.joining;

import dev.tarn.api.CatalogDefinition;
import dev.tarn.api.type.Type;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.util.List;
import java.util.stream.IntStream;

class MySqlRowsIT extends DatabaseRowsContract {
  @Override
  SqlService server() {
    return SharedServers.MYSQL;
  }

  @Override
  CatalogDefinition define() {
    return Definitions.mysql();
  }

  @Override
  List<String> session() {
    return List.of("SET sql_mode = '', time_zone = '+02:00'");
  }

  @Override
  List<Case> cases() {
    BigDecimal greatest = new BigDecimal("18446744073709551615");
    return List.of(
        new Case("boolean", "1", Type.BOOLEAN, true),
        new Case("boolean", "2", Type.BYTE, (byte) 2),
        new Case("bit", "1", Type.BOOLEAN, true),
        new Case("bit(10)", "513", Type.LONG, 513L),
        new Case("bit(64)", "0xFFFFFFFFFFFFFFFF", Type.decimal(20, 0), greatest),
        new Case("tinyint unsigned", "255", Type.SHORT, (short) 255),
        new Case("mediumint", "-5", Type.INT, -5),
        new Case("int unsigned zerofill", "42", Type.LONG, 42L),
        new Case("bigint unsigned", "18446744073709551615", Type.decimal(20, 0), greatest),
        new Case("float", "1.2345678", Type.FLOAT, 1.2345678f),
        new Case("double", "0.1e0 + 0.2e0", Type.DOUBLE, 0.1 + 0.2),
        new Case(
            "decimal(30,2)",
            "1234567890123456789012.5",
            Type.decimal(30, 2),
            new BigDecimal("1234567890123456789012.50")),
        new Case("decimal(65,30)", "1.5", Type.decimal(38, 10), new BigDecimal("1.5000000000")),
        new Case("decimal(50,0)", "1" + "0".repeat(45), Type.STRING, "1" + "0".repeat(45)),
        new Case("year", "2030", Type.INT, 2030),
        new Case("date", "'1582-10-10'", Type.DATE, LocalDate.of(1582, 10, 10)),
        new Case("date", "'0000-00-00'", Type.DATE, null),
        new Case("datetime", "'0000-00-00 00:00:00'", Type.TIMESTAMP_NTZ, null),
        new Case(
            "datetime",
            "'2030-03-31 02:30:00'",
            Type.TIMESTAMP_NTZ,
            LocalDateTime.parse("2030-03-31T02:30")),
        new Case(
            "timestamp(6)",
            "'2030-01-01 02:00:00.000001'",
            Type.TIMESTAMP,
            Instant.parse("2030-01-01T00:00:00.000001Z")),
        new Case("time(3)", "'01:02:03.125'", Type.TIME, LocalTime.parse("01:02:03.125")),
        new Case("time", "'-100:00:00'", Type.STRING, "-100:00:00"),
        new Case("char(5)", "'ab'", Type.varchar(5), "ab"),
        new Case("longtext CHARACTER SET utf8mb4", "'😀'", Type.STRING, "😀"),
        new Case("enum('z','a')", "'a'", Type.STRING, "a"),
        new Case("set('z','a')", "'a,z'", Type.STRING, "z,a"),
        new Case("json", "'{\"a\": 1}'", Type.STRING, "{\"a\": 1}"),
        new Case("point", "POINT(1, 2)", Type.STRING, "POINT(1 2)"),
        new Case("binary(3)", "0x00FF", Type.BINARY, new byte[] {0, -1, 0}),
        new Case("longblob", "0xFE", Type.BINARY, new byte[] {-2}));
  }

  @Override
  List<String> textTypes() {
    return List.of(
        "varchar(9) COLLATE utf8mb4_general_ci",
        "text CHARACTER SET latin1",
        "char(4) CHARACTER SET utf16");
  }

  @Override
  String quote(String name) {
    return '`' + name.replace("`", "``") + '`';
  }

  @Override
  String endless() {
    sql(
        IntStream.range(0, 1000)
            .mapToObj(i -> "SELECT " + i + " AS n")
            .collect(joining(" UNION ALL ", "CREATE TABLE ~.k AS ", "")));
    return "SELECT a.n FROM ~.k a, ~.k b, ~.k c";
  }

  @Override
  String readers() {
    return "SELECT id FROM information_schema.processlist WHERE info LIKE '%FROM `~`.%' AND id <> connection_id()";
  }

  @Override
  String kill(String session) {
    return "KILL " + session;
  }

  @Override
  String sleep() {
    return "sleep(100)";
  }
}
