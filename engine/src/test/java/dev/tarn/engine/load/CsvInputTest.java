package dev.tarn.engine.load;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tarn.api.error.InvalidArgumentException;
import dev.tarn.api.rows.Row;
import dev.tarn.api.type.Column;
import dev.tarn.api.type.Type;
import java.nio.charset.Charset;
import java.util.List;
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
    assertThat(Loads.into("a INT, c INT", "a\n1\n\n2\n").remarks())
        .contains("the rows that it adds: c.", "and so nulls: 1.");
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
          id,txt/1,a              | The file has 'txt', but the table's columns are id, text
          id,ID/1,2               | The file has 'ID_2'
          id,text/1,"a \\"b\\""    | give --escape '\\'
          id,text/1,"a \\", b"    | give --escape '\\'
          text/a                  | lacks id
          id,/1,a                 | The file has 'column_2'
          id;text/1;a;b           | Quote values that hold ';'
          """)
  void aFaultIsNamedWithItsPlace(String lines, String message) {
    assertThatThrownBy(() -> rows(lines.replace('/', '\n'), COLUMNS))
        .isInstanceOf(InvalidArgumentException.class)
        .hasMessageContaining(message);
  }

  @Test
  void aByteThatIsNotUtf8StopsTheLoadHoweverLateItIs() {
    byte[] polish =
        ("id,text\n" + "1,plain\n".repeat(50_000) + "2,Łódź")
            .getBytes(Charset.forName("windows-1250"));
    assertThatThrownBy(() -> Loads.into(COLUMNS, polish))
        .hasMessageContainingAll("Line 50002 ", "--encoding");
    assertThat(Loads.into(COLUMNS, polish, "--encoding=windows-1250").rows())
        .endsWith(Row.of(2, "Łódź"));
  }

  @Test
  void anotherEncodingOrAMixtureIsRefusedAtItsLine() {
    byte[] russian = "id,text\n1,a\n2,Привет\n".getBytes(Charset.forName("windows-1251"));
    assertThatThrownBy(() -> Loads.into(COLUMNS, russian))
        .hasMessageContainingAll("Line 3 ", "--encoding");
    assertThat(Loads.into(COLUMNS, russian, "--encoding=windows-1251").rows())
        .endsWith(Row.of(2, "Привет"));
    assertThatThrownBy(() -> Loads.into(COLUMNS, "id,text\n1,Ã©\n2,é\n".getBytes(ISO_8859_1)))
        .hasMessageContainingAll("Line 3 ", "--encoding");
  }

  @Test
  void aBackslashEscapesOnlyWhatHasAMeaning() {
    String csv = "id,text\n1,\"a \\\"b\\\", c\\\\\"\n2,C:\\new\\,x\n3,\\N\n4,a\\\nb\n5,end\\";
    assertThat(Loads.into(COLUMNS, csv, "--escape=\\", "--null=\\N").rows())
        .containsExactly(
            Row.of(1, "a \"b\", c\\"),
            Row.of(2, "C:\\new,x"),
            Row.of(3, null),
            Row.of(4, "a\nb"),
            Row.of(5, "end\\"));
  }

  @Test
  void aRepeatedNameGetsANumber() {
    Loads loaded = Loads.inferred("a,A,a_2,a\n1,2,3,4\n");
    assertThat(loaded.schema()).isEqualTo("a LONG, A_3 LONG, a_2 LONG, a_4 LONG");
    assertThat(loaded.rows()).containsExactly(Row.of(1L, 2L, 3L, 4L));
    assertThat(loaded.remarks()).contains("repeats 'A', so field 2 is called 'A_3'");
  }

  @Test
  void aDecimalThatIsTooLongNamesTheTypeToWidenTo() {
    assertThatThrownBy(() -> rows("a;b\n1;1.234,5678\n", "a INT, b DECIMAL(18,2)"))
        .hasMessageContainingAll("--evolve widens the column to DECIMAL(20,4)", "Iceberg");
    assertThatThrownBy(() -> rows("{\"b\": 1234.5}", "b DECIMAL(4,2)"))
        .hasMessageContaining("--evolve widens the column to DECIMAL(6,2)");
  }

  @Test
  void shortRowsAreFilledOnRequest() {
    Loads loaded = Loads.inferred("a,b,c\n1\n2,x\n3,y,z\n", "--pad_short_rows");
    assertThat(loaded.rows())
        .containsExactly(Row.of(1L, null, null), Row.of(2L, "x", null), Row.of(3L, "y", "z"));
    assertThat(loaded.remarks()).contains("filled with nulls: 2");
  }

  @Test
  void aPercentageIsAFractionAndAColumnHasOneSign() {
    Loads loaded = Loads.into("a DOUBLE", "a\n12.5%\n0\n-3 %\n");
    assertThat(loaded.rows()).containsExactly(Row.of(0.125), Row.of(0.0), Row.of(-0.03));
    assertThat(loaded.remarks()).contains("Read '12.5%' as 0.125");
    assertThatThrownBy(() -> rows("a\n5\n6%\n", "a DOUBLE"))
        .hasMessageContaining("both percentages");
    assertThatThrownBy(() -> rows("a\n$5\n€6\n", "a INT"))
        .hasMessageContainingAll("Line 3 ", "is in €, but earlier values are in $");
    assertThat(Loads.inferred("a\n$5\n").schema()).isEqualTo("a STRING");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          firm,n/Shell,1/BP,2/Total,7    | 4 | 3
          firm,n/Shell,1/Total,1         | 3 | 2
          id,n/1,1/2,2/Subtotal,3/3,4    | 4 | 4
          name,size/tent,big/map,1/pin,2 | 2 | 3
          """)
  void aRowThatMayBeNoDataStopsTheLoadUntilAFlagSettlesIt(String lines, int line, int count) {
    String csv = lines.replace('/', '\n');
    assertThatThrownBy(() -> Loads.inferred(csv))
        .hasMessageContainingAll("Line " + line, "--skip_lines " + line, "--keep_doubtful_rows");
    assertThat(Loads.inferred(csv, "--keep_doubtful_rows").rows()).hasSize(count);
    assertThat(Loads.inferred(csv, "--skip_lines=" + line).rows()).hasSize(count - 1);
  }

  @Test
  void quotesCanBeOrdinaryCharacters() {
    assertThat(Loads.into(COLUMNS, "id\ttext\n1\t\"Al\" B\n2\t\n", "--no_quotes").rows())
        .containsExactly(Row.of(1, "\"Al\" B"), Row.of(2, null));
  }

  @Test
  void aWrappedNameIsOneLine() {
    String csv = "id,\"unit\r\nprice\"\n1,2\n";
    assertThat(Loads.inferred(csv).schema()).isEqualTo("id LONG, `unit price` LONG");
    assertThat(rows(csv, "id INT, unit_price INT")).containsExactly(Row.of(1, 2));
  }

  @Test
  void columnsWithoutANameAreNumbered() {
    assertThat(Loads.inferred(",name\n0,tent\n1,map\n").schema())
        .isEqualTo("column_1 LONG, name STRING");
    assertThat(Loads.inferred("1,tent\n2,map\n", "--header_line=0").schema())
        .isEqualTo("column_1 LONG, column_2 STRING");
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
          2030-01-02;2030-01-02 03:04             | TIMESTAMP_NTZ
          20300102                                | LONG
          1.2.30                                  | STRING
          612 345 678                             | STRING
          192.168.100.200                         | STRING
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
    String csv = "id,price,name\n1,n/a,tent\n2,1.50,map\n3,2.25,7\n4,3,rope\nOther,?,\n";
    assertThat(Loads.inferred(csv).remarks())
        .contains(
            "id would be LONG, but is STRING because of 'Other' on line 6.",
            "price would be DECIMAL(18,2), but is STRING because of 'n/a' on line 2 and 1 more.")
        .doesNotContain("name would");
  }

  @Test
  void inferenceRefusesADoubtfulHeader() {
    for (String first : List.of("1,2,tent", "1,1,tent", "1,,tent", "01,n/a,tent", "$1,2%,tent")) {
      assertThatThrownBy(() -> infer(first + "\n2,3,map\n"))
          .hasMessageContaining("looks like a row");
    }
  }

  private static List<Column> infer(String csv) {
    return Loads.inferred(csv).columns();
  }

  private static List<Row> rows(String csv, String columns) {
    return Loads.into(columns, csv).rows();
  }
}
