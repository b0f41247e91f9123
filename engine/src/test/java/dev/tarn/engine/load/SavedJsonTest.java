package dev.tarn.engine.load;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.params.provider.Arguments.argumentSet;

import dev.tarn.api.error.InvalidArgumentException;
import dev.tarn.api.rows.Row;
import java.math.BigDecimal;
import java.nio.charset.Charset;
import java.time.LocalDate;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** One small table, as programs and people write it in JSON. */
class SavedJsonTest {
  private static final String COLUMNS =
      "id LONG, day DATE, price DECIMAL(18,2), tags ARRAY<STRING>, place STRUCT<city STRING, floor LONG>";

  private static final String CLEAN =
      """
      {"id":1,"day":"2030-03-02","price":7.5,"tags":["a"],"place":{"city":"Köln","floor":2}}
      {"id":2,"day":"2030-03-14","price":1189.25,"tags":[],"place":null}
      """;

  private static final String ARRAY = "[\n" + CLEAN.replaceFirst("\n", ",\n") + "]";

  private static final List<Row> ROWS =
      List.of(
          Row.of(
              1L,
              LocalDate.of(2030, 3, 2),
              new BigDecimal("7.50"),
              List.of("a"),
              Row.of("Köln", 2L)),
          Row.of(2L, LocalDate.of(2030, 3, 14), new BigDecimal("1189.25"), List.of(), null));

  private static String dates(String spelling) {
    return CLEAN.replaceAll("(2030)-03-(\\d\\d)", spelling);
  }

  static Stream<Arguments> ordinary() {
    return Stream.of(
        argumentSet("clean", CLEAN),
        argumentSet("CRLF", CLEAN.replace("\n", "\r\n")),
        argumentSet("CR", CLEAN.replace('\n', '\r')),
        argumentSet("no last line end", CLEAN.strip()),
        argumentSet("blank lines", "\n" + CLEAN.replace("\n", "\n  \n")),
        argumentSet("an array", ARRAY),
        argumentSet("indented", ARRAY.replace(",", ",\n  ")),
        argumentSet("last commas", ARRAY.replace("}", ",}").replace("\n]", ",]")),
        argumentSet("a comment", "// orders\n" + CLEAN),
        argumentSet("escapes", CLEAN.replace("ö", "\\u00f6")),
        argumentSet("a missing key", CLEAN.replace(",\"place\":null", "")),
        argumentSet("another order", CLEAN.replaceAll("\\{(\"id\":2),(.*)}", "{$2,$1}")),
        argumentSet("a key in capitals", CLEAN.replace("\"id\":2", "\"ID\":2")),
        argumentSet("the day first", dates("$2/03/$1")),
        argumentSet("the month first", dates("3/$2/$1")),
        argumentSet("dates with dots", dates("$2.03.$1")),
        argumentSet("the year first", dates("$1/03/$2")),
        argumentSet("month names", dates("March $2, $1")));
  }

  @ParameterizedTest
  @MethodSource("ordinary")
  void anOrdinaryFileGivesTheSameRowsWithColumnsOrWithout(String json) {
    assertThat(Loads.into(COLUMNS, json).rows()).isEqualTo(ROWS);
    assertThat(Loads.inferred(json).rows()).isEqualTo(ROWS);
  }

  @ParameterizedTest
  @ValueSource(strings = {"UTF-16LE", "windows-1252"})
  void anotherEncodingMustBeNamed(String encoding) {
    byte[] bytes = CLEAN.getBytes(Charset.forName(encoding));
    assertThatThrownBy(() -> Loads.inferred(bytes)).hasMessageContainingAll("Line ", "--encoding");
    assertThat(Loads.inferred(bytes, "--encoding", encoding).rows()).isEqualTo(ROWS);
  }

  @ParameterizedTest
  @ValueSource(strings = {":\"$1\"", ":$1e0"})
  void theTablesColumnsAdmitNumbersInQuotesAndWithExponents(String spelling) {
    assertThat(Loads.into(COLUMNS, CLEAN.replaceAll(":([\\d.]+)", spelling)).rows())
        .isEqualTo(ROWS);
  }

  @Test
  void anUnknownKeyIsLeftOutOnlyOnRequest() {
    String json = CLEAN.replace("\"id\":2", "\"id\":2,\"note\":[1]");
    assertThatThrownBy(() -> Loads.into(COLUMNS, json))
        .hasMessageContainingAll("Line 2", "'note'", "--ignore_unknown");
    Loads loaded = Loads.into(COLUMNS, json, "--ignore_unknown");
    assertThat(loaded.rows()).isEqualTo(ROWS);
    assertThat(loaded.remarks()).contains("left out: note");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          {"a":1}/{"a":1.5}       | Line 2 of standard input, column 'a': '1.5' does not fit INT
          {"a":1}/{"a":NaN}       | 'NaN' does not fit INT
          {"a":1}/{"a":"n.a."}    | give --null 'n.a.'
          {"a":1}/{"b":"x"}       | Line 2 of standard input, column 'a': The field is empty
          {"a":1}/{"a":[1]}       | '[1]' does not fit INT
          {"a":1,"a":2}           | has this key twice
          {"a":1,"A":2}           | for the same column
          {"a":1}/{"a":2          | cut short
          [{"a":1}                | cut short
          {"a":1}/{a:2}           | Line 2 of standard input: This is not valid JSON
          {"a":1}/7               | Line 2 of standard input: A row must be a JSON object
          {"a":1,"b":"\\ud83d"}   | half of a character
          """)
  void aFaultIsNamedWithItsPlace(String lines, String message) {
    assertThatThrownBy(() -> Loads.into("a INT NOT NULL, b STRING", lines.replace('/', '\n')))
        .isInstanceOf(InvalidArgumentException.class)
        .hasMessageContaining(message);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          1; 9007199254740993             | LONG
          1; 100000000000000000000        | STRING
          1.5; 1e3; NaN; -Infinity        | DOUBLE
          1.5; "NaN"                      | DOUBLE
          "1"; "2"                        | STRING
          1; "n/a"                        | STRING
          true; null                      | BOOLEAN
          "2030-01-02T03:04:05Z"          | TIMESTAMP
          []; [1, null]; [2.5]            | ARRAY<DECIMAL(18,1)>
          [1, "x", {"y": [2]}]            | ARRAY<STRING>
          {"x": 1}; {"y": ["2030-01-02"]} | STRUCT<x LONG, y ARRAY<DATE>>
          {"x": 1}; {"X": 1}              | STRING
          {}                              | STRING
          [1]; 2                          | STRING
          """)
  void inferenceChoosesATypeThatLosesNothing(String values, String type) {
    String json = "{\"a\":" + values.replace(";", "}\n{\"a\":") + "}";
    assertThat(Loads.inferred(json).schema()).isEqualTo("a " + type);
  }

  @Test
  void whatHasNoOneTypeStaysJsonText() {
    assertThat(Loads.inferred("{\"a\":[1.50,\"x\",{\"y\":[2]}],\"b\":\"\"}").rows())
        .containsExactly(Row.of(List.of("1.50", "x", "{\"y\":[2]}"), ""));
  }
}
