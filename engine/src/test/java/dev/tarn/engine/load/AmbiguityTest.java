package dev.tarn.engine.load;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tarn.api.error.InvalidArgumentException;
import dev.tarn.api.rows.Row;
import java.time.LocalDate;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Texts that have two meanings. In these tables, ~ ends a line. */
class AmbiguityTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          DATE   | a,b~03/04/2030,x                           | --date_order | DMY   | 2030-04-03
          DATE   | a,b~03/04/2030,x                           | --date_order | MDY   | 2030-03-04
          LONG   | a,b~"1,234",x                              | --decimal    | POINT | 1234
          LONG   | a,b~"1,234","1,2"                          | --decimal    | POINT | 1234
          DOUBLE | a;b~1,234;x                                | --decimal    | COMMA | 1.234
          DOUBLE | a;b~1.234;x                                | --decimal    | POINT | 1.234
          LONG   | a;b~1.234;x                                | --decimal    | COMMA | 1234
          """)
  void whatNothingSettlesIsRefusedWithTheFlagThatDoes(
      String type, String lines, String flag, String choice, String value) {
    String csv = lines.replace('~', '\n');
    String columns = "a " + type + ", b STRING";
    String[] message = {"Line 2 of standard input, column 'a'", value + " (" + flag + " " + choice};
    assertThatThrownBy(() -> Loads.into(columns, csv))
        .isInstanceOf(InvalidArgumentException.class)
        .hasMessageContainingAll(message);
    assertThatThrownBy(() -> Loads.inferred(csv)).hasMessageContainingAll(message);
    assertThat(Loads.into(columns, csv, flag, choice).rows().get(0).get(0)).hasToString(value);
    assertThat(Loads.inferred(csv, flag, choice).rows().get(0).get(0)).hasToString(value);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          a,b~03/04/2030,x~25/04/2030,y      | 2030-04-03
          a,b~03/04/2030,04/25/2030          | 2030-03-04
          a,b~03.04.2030,x                   | 2030-04-03
          a,b~04/04/2030,x                   | 2030-04-04
          a,b~3/4/2030 1:05 PM,x~3/14/2030,y | 2030-03-04T13:05
          a,b~"1,234",7.50                   | 1234
          a,b~"1,234",x~"1,234,567",y        | 1234
          a,b~"12,34,567",x                  | 1234567
          a;b~1,234;7,5                      | 1.234
          a;b~1.234;7,5                      | 1234
          a,b~1.234,x                        | 1.234
          a,b~"0,234",x                      | 0.234
          a,b~"1,234",x~many,y               | 1,234
          a,b~03/04/2030,x~soon,y            | 03/04/2030
          """)
  void otherValuesSettleIt(String lines, String value) {
    assertThat(Loads.inferred(lines.replace('~', '\n')).rows().get(0).get(0)).hasToString(value);
  }

  @Test
  void theLastValueOfALongFileSettlesTheFirst() {
    String csv = "a\n" + "03/04/2030\n".repeat(30_000) + "04/13/2030\n";
    assertThat(Loads.into("a DATE", csv).rows().get(0)).isEqualTo(Row.of(LocalDate.of(2030, 3, 4)));
  }

  @Test
  void valuesThatDisagreeSettleNothing() {
    assertThatThrownBy(() -> Loads.into("a DATE", "a\n25/04/2030\n04/25/2030\n03/04/2030\n"))
        .hasMessageContainingAll("Line 4", "--date_order");
  }

  @Test
  void textIsNoEvidence() {
    assertThatThrownBy(() -> Loads.into("a DOUBLE, b STRING", "a;b\n1.234;7,5\n"))
        .hasMessageContaining("--decimal");
  }

  @Test
  void aThousandIsNotTakenForOne() {
    assertThatThrownBy(() -> Loads.into("a INT", "a\n1.000\n")).hasMessageContaining("--decimal");
  }

  @Test
  void aValueAgainstTheFlagIsRefused() {
    assertThatThrownBy(() -> Loads.into("a DOUBLE", "a\n7.5\n", "--decimal=comma"))
        .hasMessageContaining("--decimal");
    assertThatThrownBy(() -> Loads.into("a DATE", "a\n25/04/2030\n", "--date_order=mdy"))
        .hasMessageContainingAll("'25/04/2030' does not fit DATE", "--date_order");
  }

  @ParameterizedTest
  @ValueSource(strings = {"Report, March\n\nid,name\n1,a\n2,b\n", "Orders\n\nid\n1\n2\n"})
  void aTitleAsWideAsTheTableIsNotTakenForItsHeader(String csv) {
    assertThatThrownBy(() -> Loads.inferred(csv))
        .hasMessageContainingAll("line 3", "--header_line");
    assertThat(Loads.inferred(csv, "--header_line=3").schema()).startsWith("id LONG");
    assertThat(Loads.into("id INT, name STRING", csv).rows()).hasSize(2);
  }

  @Test
  void yearsInARowAreNames() {
    assertThat(Loads.inferred("land,2029,2030\nDE,1,2\n").schema())
        .isEqualTo("land STRING, `2029` LONG, `2030` LONG");
  }

  @Test
  void aDoubtfulLayoutIsRefusedWithTheFlagThatSettlesIt() {
    String twoDelimiters = "a,b;c\n1,2;3\n";
    assertThatThrownBy(() -> Loads.inferred(twoDelimiters)).hasMessageContaining("--delimiter");
    assertThat(Loads.inferred(twoDelimiters, "--delimiter=,").rows())
        .containsExactly(Row.of(1L, "2;3"));

    String titleOrHeader = "name\nDoe, Ann\nRoe, Bob\n";
    assertThatThrownBy(() -> Loads.inferred(titleOrHeader)).hasMessageContaining("--header_line");
    assertThat(Loads.inferred(titleOrHeader, "--delimiter=tab").rows()).hasSize(2);

    String rowsAboveHeader = "1,2\na,b\n3,4\n";
    assertThatThrownBy(() -> Loads.into("a INT, b INT", rowsAboveHeader))
        .hasMessageContaining("--header_line");
    assertThat(Loads.into("a INT, b INT", rowsAboveHeader, "--header_line=2").rows())
        .containsExactly(Row.of(3, 4));
  }
}
