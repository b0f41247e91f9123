package dev.tarn.cli.load;

import static java.io.OutputStream.nullOutputStream;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_16LE;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tarn.api.error.InvalidArgumentException;
import dev.tarn.api.rows.Row;
import dev.tarn.api.type.Column;
import dev.tarn.api.type.Type;
import dev.tarn.cli.columns.ColumnParser;
import dev.tarn.cli.console.Console;
import java.io.ByteArrayInputStream;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CsvInputTest {
  private static final String COLUMNS = "id INT NOT NULL, text STRING";

  @Test
  void columnsMatchByNameInAFileFromWindows() {
    assertThat(rows("\uFEFFText, ID\r\n\"a\r\nb\",1\r\n\r\n\"\",2\r\n,3", COLUMNS))
        .containsExactly(Row.of(1, "a\r\nb"), Row.of(2, ""), Row.of(3, null));
  }

  @Test
  void spacesAreLayoutIfTheHeaderHasOneAfterEachCommaAndOtherwiseData() {
    assertThat(rows("id, text\n1, a\n2, \" b, c\"\n3, \n", COLUMNS))
        .containsExactly(Row.of(1, "a"), Row.of(2, " b, c"), Row.of(3, null));
    assertThat(rows("id,text\n1, a \n", COLUMNS)).containsExactly(Row.of(1, " a "));
    assertThat(rows("\"a, b\"\n c\n", "`a, b` STRING")).containsExactly(Row.of(" c"));
  }

  @Test
  void charactersSurviveTheEdgeOfABuffer() {
    String text = "東😀".repeat(50_000);
    assertThat(rows("id,text\n1," + text, COLUMNS)).containsExactly(Row.of(1, text));
  }

  @Test
  void nullsThatNobodyTypedAreRemarkedOn() {
    try (Input input = input("a,b\n1,2\n,\"\"\n".getBytes(UTF_8))) {
      CsvRows rows = new CsvRows(input, ColumnParser.parse("a INT, b INT, c INT"));
      rows.check();
      assertThat(String.join(" ", rows.remarks())).contains("rows: c.", "null throughout: 1.");
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          ``                      | There is nothing in standard input
          id,text/1,"a/b"/x,c     | Line 4 of standard input, column 'id': 'x' does not fit INT
          id,text/1,a//,b         | Line 4 of standard input, column 'id': The field is empty
          id,text/1,a/2           | Line 3 of standard input, column 'text': The row ends
          id,text/1,a,b           | Line 2 of standard input: The row has 3 fields
          id,text/1,a/2,"b/3,c/   | Line 3 of standard input: A quoted field
          id,text/1,"a"b          | Line 2 of standard input: A quoted field
          id,txt/1,a              | The header has 'txt', but the table's columns are id, text
          id,ID/1,2               | names the column 'ID' twice
          text/a                  | lacks id
          id,/1,a                 | Column 2 has no name
          id;text/1;a             | separated by commas
          """)
  void aFaultIsNamedWithItsPlace(String lines, String message) {
    assertThatThrownBy(() -> rows(lines.replace('/', '\n'), COLUMNS))
        .isInstanceOf(InvalidArgumentException.class)
        .hasMessageContaining(message);
  }

  @Test
  void otherEncodingsAreRefusedAtTheirLine() {
    String csv = "id,text\n" + "1,plain\n".repeat(20_000) + "2,café\n3,plain\n";
    assertThatThrownBy(() -> rows(csv.getBytes(ISO_8859_1), COLUMNS))
        .hasMessageContainingAll("Line 20002 ", "UTF-8");
    assertThatThrownBy(() -> rows("id,text\n1,é".getBytes(ISO_8859_1), COLUMNS))
        .hasMessageContainingAll("Line 2 ", "UTF-8");
    assertThatThrownBy(() -> rows("id,text\n".getBytes(UTF_16LE), COLUMNS))
        .hasMessageContainingAll("Line 1 ", "UTF-8");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          true;FALSE                              | BOOLEAN
          1;;-9223372036854775808                 | LONG
          1;2.50                                  | DECIMAL(18,2)
          12345678901234567.89                    | DECIMAL(38,2)
          1.5;1.0E-7;NaN                          | DOUBLE
          2030-01-02                              | DATE
          2030-01-02 03:04;2030-01-02T03:04:05.6  | TIMESTAMP_NTZ
          2030-01-02T03:04:05Z;2030-01-02 03:04+02 | TIMESTAMP
          1;007                                   | STRING
          +15550100                               | STRING
          1;100000000000000000000                 | STRING
          12E3                                    | STRING
          9007199254740993;1e-3                   | STRING
          yes;no                                  | STRING
          03/04/2030                              | STRING
          2030-02-30                              | STRING
          2030-01-02T03:04:05Z;2030-01-02 03:04   | STRING
          2030-01-02T03:04:05.123456789           | STRING
          ;                                       | STRING
          """)
  void inferenceChoosesATypeThatLosesNothing(String values, String type) {
    assertThat(infer("a\n" + values.replace(';', '\n')).get(0).type()).hasToString(type);
  }

  @Test
  void inferenceSeesTheLastValue() {
    assertThat(infer("a\n" + "1\n".repeat(50_000) + "n/a"))
        .containsExactly(Column.of("a", Type.STRING));
  }

  @Test
  void aFewValuesThatMakeAColumnTextArePointedOut() {
    String csv = "id,price,name\n1,n/a,tent\n2,1.50,map\n3,2.25,7\n4,3,rope\nTotal,?,\n";
    try (Input input = input(csv.getBytes(UTF_8))) {
      assertThat(Strays.remarks(input, Inference.columnsOf(input)))
          .containsExactly(
              "id would be LONG, but is STRING because of 'Total' on line 6.",
              "price would be DECIMAL(18,2), but is STRING because of 'n/a' on line 2 and 1 more.");
    }
  }

  @Test
  void inferenceRefusesADoubtfulHeader() {
    assertThatThrownBy(() -> infer("1,tent\n2,map\n")).hasMessageContaining("looks like a row");
    assertThatThrownBy(() -> infer("a\tb\n1\t2\n")).hasMessageContaining("separated by commas");
    assertThatThrownBy(() -> infer("a,A\n1,2\n")).hasMessageContaining("twice");
  }

  private static List<Column> infer(String csv) {
    try (Input input = input(csv.getBytes(UTF_8))) {
      List<Column> columns = Inference.columnsOf(input);
      new CsvRows(input, columns).check();
      return columns;
    }
  }

  private static List<Row> rows(String csv, String columns) {
    return rows(csv.getBytes(UTF_8), columns);
  }

  private static List<Row> rows(byte[] csv, String columns) {
    try (Input input = input(csv)) {
      List<Row> rows = new ArrayList<>();
      new CsvRows(input, ColumnParser.parse(columns)).forEachRemaining(rows::add);
      return rows;
    }
  }

  private static Input input(byte[] bytes) {
    return Input.openRepeatable(
        "-",
        new Console(
            new ByteArrayInputStream(bytes),
            nullOutputStream(),
            nullOutputStream(),
            Map.of(),
            Path.of(""),
            Set.of()));
  }
}
