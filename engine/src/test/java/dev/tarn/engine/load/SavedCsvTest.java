package dev.tarn.engine.load;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.params.provider.Arguments.argumentSet;

import dev.tarn.api.error.InvalidArgumentException;
import dev.tarn.api.rows.Row;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.math.BigDecimal;
import java.nio.charset.Charset;
import java.text.Normalizer;
import java.time.LocalDate;
import java.util.List;
import java.util.stream.Stream;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** One small table, as people and their programs save it. */
class SavedCsvTest {
  private static final String COLUMNS =
      "order_id LONG, day DATE, price DECIMAL(18,2), code STRING, paid BOOLEAN, city STRING";

  private static final String CLEAN =
      """
      order_id,day,price,code,paid,city
      1,2030-03-02,7.50,01067,true,Köln
      2,2030-03-14,1189.00,,false,Bad Tölz
      3,2030-04-03,-12.95,80331,true,Ulm
      """;

  private static final String GERMAN = CLEAN.replace(',', ';').replace('.', ',');

  private static final List<Row> ROWS =
      List.of(
          Row.of(1L, LocalDate.of(2030, 3, 2), new BigDecimal("7.50"), "01067", true, "Köln"),
          Row.of(2L, LocalDate.of(2030, 3, 14), new BigDecimal("1189.00"), null, false, "Bad Tölz"),
          Row.of(3L, LocalDate.of(2030, 4, 3), new BigDecimal("-12.95"), "80331", true, "Ulm"));

  private static String dates(String spelling) {
    return CLEAN.replaceAll("(2030)-0(\\d)-(\\d\\d)", spelling);
  }

  private static String below(String row) {
    return CLEAN.replaceFirst("\n", "\n" + row + "\n");
  }

  static Stream<Arguments> ordinary() {
    return Stream.of(
        argumentSet("clean", CLEAN),
        argumentSet("CRLF", CLEAN.replace("\n", "\r\n")),
        argumentSet("CR", CLEAN.replace('\n', '\r')),
        argumentSet("mixed line ends", CLEAN.replaceFirst("\n", "\r\n")),
        argumentSet("no last line end", CLEAN.strip()),
        argumentSet("blank lines at either end", "\n" + CLEAN + "\n\n"),
        argumentSet("a line of spaces", below("   ")),
        argumentSet("an empty row", below(",,,,,")),
        argumentSet("empty rows at the end", CLEAN + ",,,,,\n,,,,,\n"),
        argumentSet("a row of units", below("-,,EUR,,,")),
        argumentSet("totals", CLEAN + "\nTotal,,1183.55,,,\n,,,,,\n"),
        argumentSet("totals in German", GERMAN + "Summe:;;1.183,55 €;;;\n"),
        argumentSet(
            "the header again",
            CLEAN.replace("\n3,", "\n\uFEFF" + CLEAN.lines().findFirst().orElseThrow() + "\n3,")),
        argumentSet("semicolons", CLEAN.replace(',', ';')),
        argumentSet("tabs", CLEAN.replace(',', '\t')),
        argumentSet("bars", CLEAN.replace(',', '|')),
        argumentSet("a sep line", "sep=;\n" + GERMAN),
        argumentSet("spaces after commas", CLEAN.replace(",", ", ")),
        argumentSet("all quoted", CLEAN.replace(",", "\",\"").replaceAll("(?m)^(.+)$", "\"$1\"")),
        argumentSet("a last empty column", CLEAN.replace("\n", ",\n")),
        argumentSet("a first empty column", CLEAN.replaceAll("(?m)^", ",")),
        argumentSet("a comma after each row", CLEAN.replaceAll("(?m)^(\\d.*)$", "$1,")),
        argumentSet("a title", "Orders, March\n\n" + CLEAN),
        argumentSet("a title in a cell", "Orders;;;;;\n;;;;;\n" + GERMAN),
        argumentSet("export details", "Exported,2030-05-01\nBy,Ann\n" + CLEAN),
        argumentSet("groups above the header", "Order,,Payment,,,Place\n" + CLEAN),
        argumentSet("a header in capitals", CLEAN.replace("day,price", "DAY,Price")),
        argumentSet("a padded header", CLEAN.replace("day,price", "day ,price ")),
        argumentSet("a header in words", CLEAN.replace("order_id", "Order ID")),
        argumentSet(
            "booleans in capitals", CLEAN.replace("true", "TRUE").replace("false", "False")),
        argumentSet("decimal commas", GERMAN),
        argumentSet("thousands points", GERMAN.replace("1189", "1.189")),
        argumentSet("thousands spaces", GERMAN.replace("1189", "1\u00a0189")),
        argumentSet("thousands commas", CLEAN.replace("1189.00", "\"1,189.00\"")),
        argumentSet("thousands apostrophes", CLEAN.replace("1189", "1'189")),
        argumentSet("a minus sign", CLEAN.replace("-12", "−12")),
        argumentSet("a minus at the end", CLEAN.replace("-12.95", "12.95-")),
        argumentSet("a debt in brackets", CLEAN.replace("-12.95", "(12.95)")),
        argumentSet("full-width digits", CLEAN.replace("7.50", "７．５０")),
        argumentSet("the day first", dates("$3/0$2/$1")),
        argumentSet("the month first", dates("$2/$3/$1")),
        argumentSet("dates with dots", dates("$3.$2.$1")),
        argumentSet("the year first", dates("$1/$2/$3")),
        argumentSet("month names", dates("$3 M$2 $1").replace("M3", "Mar").replace("M4", "April")));
  }

  @ParameterizedTest
  @MethodSource("ordinary")
  void anOrdinaryFileGivesTheSameRowsWithColumnsOrWithout(String csv) {
    assertThat(Loads.into(COLUMNS, csv).rows()).isEqualTo(ROWS);
    assertThat(Loads.inferred(csv).rows()).isEqualTo(ROWS);
  }

  static Stream<Arguments> typed() {
    return Stream.of(
        argumentSet("exponents", CLEAN.replace("1189.00", "1.189E+03")),
        argumentSet("whole numbers with a point", CLEAN.replace("\n2,", "\n2.0,")),
        argumentSet(
            "dollars",
            CLEAN
                .replace("7.50", "$7.50")
                .replace("1189.00", "\"$1,189\"")
                .replace("-12.95", "($12.95)")),
        argumentSet("euros", GERMAN.replace("7,50", "7,50 €").replace("1189,00", "1.189€")),
        argumentSet("currency codes", CLEAN.replace("-12.95", "CHF -12.95")),
        argumentSet("yes and no", CLEAN.replace("true", "Yes").replace("false", "no")),
        argumentSet("dates at midnight", dates("$0 00:00:00")),
        argumentSet("dates without gaps", dates("$10$2$3")),
        argumentSet("another order", CLEAN.replaceAll("(?m)^([^,]*),(.*)$", "$2,$1")));
  }

  @ParameterizedTest
  @MethodSource("typed")
  void theTablesColumnsAdmitMoreSpellings(String csv) {
    assertThat(Loads.into(COLUMNS, csv).rows()).isEqualTo(ROWS);
  }

  @ParameterizedTest
  @ValueSource(strings = {"UTF-8", "UTF-16LE", "UTF-16BE", "UTF-32LE", "windows-1252"})
  void aMarkOrAFlagNamesTheEncoding(String name) throws IOException {
    Charset encoding = Charset.forName(name);
    if (name.startsWith("UTF")) {
      assertThat(Loads.inferred(("\uFEFF" + CLEAN).getBytes(encoding)).rows()).isEqualTo(ROWS);
    }
    byte[] bytes = CLEAN.getBytes(encoding);
    assertThat(Loads.into(COLUMNS, gzip(bytes), "--encoding", name).rows()).isEqualTo(ROWS);
    if (!name.equals("UTF-8")) {
      assertThatThrownBy(() -> Loads.inferred(bytes))
          .hasMessageContainingAll("Line ", "--encoding");
    }
  }

  static byte[] gzip(byte[] bytes) throws IOException {
    ByteArrayOutputStream packed = new ByteArrayOutputStream();
    try (OutputStream out = new GZIPOutputStream(packed)) {
      out.write(bytes);
    }
    return packed.toByteArray();
  }

  static Stream<Arguments> doubtful() {
    return Stream.of(
        argumentSet(
            "a second header", below("No.,when,net,,,"), "--skip_lines 2", "--skip_lines=2"),
        argumentSet(
            "odd totals", CLEAN + "Total,,1183.56,,,\n", "--skip_lines 5", "--skip_lines=5"),
        argumentSet("a footnote", CLEAN + "Source: shop\n", "--skip_lines 5", "--skip_lines=5"),
        argumentSet(
            "no header", CLEAN.replaceFirst(".*\n", ""), "--header_line 0", "--header_line=0"),
        argumentSet(
            "another column", CLEAN.replace("\n", ",x\n"), "--ignore_unknown", "--ignore_unknown"),
        argumentSet(
            "short years", dates("$3/$2/30"), "--base_year", "--base_year=1950 --date_order=dmy"),
        argumentSet("a rare delimiter", CLEAN.replace(',', '^'), "order_id^day", "--delimiter=^"));
  }

  @ParameterizedTest
  @MethodSource("doubtful")
  void aDoubtfulFileIsRefusedUntilAFlagSettlesIt(String csv, String message, String flags) {
    assertThatThrownBy(() -> Loads.into(COLUMNS, csv))
        .isInstanceOf(InvalidArgumentException.class)
        .hasMessageContaining(message);
    assertThat(Loads.into(COLUMNS, csv, flags.split(" ")).rows()).isEqualTo(ROWS);
  }

  static Stream<Arguments> faulty() {
    return Stream.of(
        argumentSet("n/a", CLEAN.replace("7.50", "n/a"), "give --null 'n/a'"),
        argumentSet("a formula's error", CLEAN.replace("7.50", "#DIV/0!"), "--null '#DIV/0!'"),
        argumentSet("NaN", CLEAN.replace("7.50", "NaN"), "'NaN' does not fit DECIMAL"),
        argumentSet("infinity", CLEAN.replace("7.50", "inf"), "'inf' does not fit DECIMAL"),
        argumentSet("a unit", CLEAN.replace("7.50", "7.50 kg"), "without units"),
        argumentSet(
            "a word",
            CLEAN.replace("7.50", "about 7.50"),
            "Line 2 of standard input, column 'price'"),
        argumentSet("serial dates", CLEAN.replace("2030-03-02", "47544"), "serial number"),
        argumentSet("a code fence", "```csv\n" + CLEAN + "```\n", "code fence"),
        argumentSet("an empty file", "", "There is nothing in"),
        argumentSet("half a workbook", "PK\3\4\24\0", "cut short"),
        argumentSet("old Feather", "FEA1\0\0\0\0", "version 1 of Feather"));
  }

  @ParameterizedTest
  @MethodSource("faulty")
  void aFaultyFileIsRefusedWithTheCause(String csv, String message) {
    assertThatThrownBy(() -> Loads.into(COLUMNS, csv))
        .isInstanceOf(InvalidArgumentException.class)
        .hasMessageContaining(message);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "Габе",
        "尽胡",
        "シゥ",
        "셕얜",
        "👨\u200d🎨",
        "74 ℃",
        "\033[31mred",
        "a\0",
        "a\r\nb",
        "a\tb",
        "<b>a</b>",
        "**a**",
        " a ",
        "a;b|c"
      })
  void textIsKeptAsItIs(String text) {
    String csv = CLEAN.replace("Köln", '"' + text + '"');
    assertThat(Loads.into(COLUMNS, csv).rows().get(0).get(5)).isEqualTo(text);
    assertThat(Loads.inferred(csv).rows().get(0).get(5)).isEqualTo(text);
  }

  @Test
  void separateAccentsMatchInANameAndStayInAValue() {
    String separate = Normalizer.normalize("größe", Normalizer.Form.NFD);
    assertThat(Loads.into("`größe` STRING", separate + "\n" + separate).rows())
        .containsExactly(Row.of(separate));
  }

  @Test
  void whateverIsSkippedOrChosenIsSaid() {
    String csv = "Orders\n\n" + dates("$3/$2/$1").replace("Ulm", "Ulm ") + ",,,,,\n";
    assertThat(Loads.into(COLUMNS + ", note STRING", csv).remarks())
        .contains(
            "Took line 3",
            "Empty rows skipped in standard input: 1",
            "Read '02/3/2030' as 2030-03-02, since line 5 has '14/3/2030'",
            "null in the rows that it adds: note",
            "--trim");
    assertThat(Loads.into(COLUMNS, CLEAN.getBytes(UTF_8)).remarks()).isBlank();
    assertThat(Loads.inferred(below(",,[EUR],,,") + "Total,,1183.55,,,\n").remarks())
        .contains("Left out line 2 of standard input, which holds units", "Left out line 6");
  }

  @Test
  void flagsTrimTextAndNameNullsAndKeepEmptyRows() {
    assertThat(
            Loads.into(
                    "a STRING, n INT",
                    "a,n\n x ,NA\n,\n",
                    "--trim",
                    "--null=NA",
                    "--keep_empty_rows")
                .rows())
        .containsExactly(Row.of("x", null), Row.of(null, null));
  }

  @Test
  void aHeaderAloneGivesNoRows() {
    Loads loaded = Loads.inferred("a,b\n");
    assertThat(loaded.schema()).isEqualTo("a STRING, b STRING");
    assertThat(loaded.rows()).isEmpty();
  }
}
