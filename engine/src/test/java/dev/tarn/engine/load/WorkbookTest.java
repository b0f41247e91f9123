package dev.tarn.engine.load;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tarn.api.rows.Row;
import dev.tarn.engine.ddl.ColumnParser;
import dev.tarn.engine.output.WorkbookFile;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalTime;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.dhatim.fastexcel.VisibilityState;
import org.dhatim.fastexcel.Workbook;
import org.dhatim.fastexcel.Worksheet;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class WorkbookTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          47544               | yyyy-mm-dd              | DATE          | 2030-03-02
          47544               | [$-407]d. mmmm yyyy;@   | DATE          | 2030-03-02
          59                  | d/m/yy                  | DATE          | 1900-02-28
          47544.5             | d/m/yy                  | TIMESTAMP_NTZ | 2030-03-02T12:00
          47544.0423611111    | m/d/yyyy h:mm AM/PM     | TIMESTAMP_NTZ | 2030-03-02T01:01
          0.75                | h:mm                    | STRING        | 18:00:00
          1.5                 | [h]:mm:ss               | STRING        | 36:00:00
          1067                | 00000                   | STRING        | 01067
          3                   | 0 "days";[Red]0         | LONG          | 3
          0.125               | 0.0%                    | DECIMAL(18,3) | 0.125
          1.1000000000000001  | General                 | DECIMAL(18,1) | 1.1
          0.30000000000000004 | General                 | DECIMAL(18,1) | 0.3
          0.3333333333333333  | 0.00E+00                | DECIMAL(38,16) | 0.3333333333333333
          1000000000000001    | General                 | LONG          | 1000000000000001
          """)
  void aCellsFormatTellsWhatItsNumberIs(BigDecimal number, String format, String type, String value)
      throws IOException {
    Loads loaded =
        Loads.inferred(
            sheet(
                sheet -> {
                  sheet.value(0, 0, "a");
                  sheet.value(1, 0, number);
                  sheet.style(1, 0).format(format).set();
                }));
    assertThat(loaded.schema()).isEqualTo("a " + type);
    assertThat(loaded.rows().get(0).get(0)).hasToString(value);
  }

  @Test
  void aReportLosesItsTitleMarginUnitsAndTotals() throws IOException {
    Loads loaded =
        Loads.inferred(
            sheet(
                sheet -> {
                  put(sheet, 0, null, "Orders");
                  put(sheet, 2, null, "zip", "weight", "paid");
                  put(sheet, 3, null, null, "kg");
                  put(sheet, 4, null, "80331", 2, true);
                  put(sheet, 5, null, "10115", 3);
                  put(sheet, 7, null, "Total", 5);
                }));
    assertThat(loaded.schema()).isEqualTo("zip STRING, weight LONG, paid BOOLEAN");
    assertThat(loaded.rows()).containsExactly(Row.of("80331", 2L, true), Row.of("10115", 3L, null));
    assertThat(loaded.remarks())
        .contains("Took line 3 of sheet 'Data'", "Left out line 4", "Left out line 8");
  }

  @Test
  void oneOfSeveralSheetsMustBeNamed() throws IOException {
    byte[] book =
        book(
            workbook -> {
              for (String name : List.of("May", "June", "Lists")) {
                Worksheet sheet = workbook.newWorksheet(name);
                put(sheet, 0, "name");
                put(sheet, 1, name);
                sheet.setVisibilityState(
                    name.equals("Lists") ? VisibilityState.HIDDEN : VisibilityState.VISIBLE);
              }
              workbook.newWorksheet("Empty");
            });
    assertThatThrownBy(() -> Loads.inferred(book))
        .hasMessageContaining("'May', 'June'. Say which with --sheet");
    assertThat(Loads.inferred(book, "--sheet=june").rows()).containsExactly(Row.of("June"));
    assertThat(Loads.inferred(book, "--sheet=3").rows()).containsExactly(Row.of("Lists"));
  }

  @Test
  void theOnlyTableIsReadAndTextAmongItsNumbersIsANumber() throws IOException {
    Loads loaded =
        Loads.inferred(
            book(
                workbook -> {
                  put(workbook.newWorksheet("Cover"), 0, "Orders of May");
                  Worksheet sheet = workbook.newWorksheet("Data");
                  put(sheet, 0, "n", "version");
                  put(sheet, 1, 7, "1.1");
                  put(sheet, 2, "(12)", "1.10");
                }));
    assertThat(loaded.rows()).containsExactly(Row.of(7L, "1.1"), Row.of(-12L, "1.10"));
    assertThat(loaded.remarks()).contains("Read sheet 'Data'");
  }

  @Test
  void otherColumnsSettleATypedInNumberWithTwoMeanings() throws IOException {
    byte[] book =
        sheet(
            sheet -> {
              put(sheet, 0, "n", "price");
              put(sheet, 1, 7, 2);
              put(sheet, 2, "1.500", "1.189,25");
            });
    assertThat(Loads.inferred(book).rows()).endsWith(Row.of(1500L, new BigDecimal("1189.25")));
  }

  @Test
  void aFormulaWithoutItsResultIsRefused() throws IOException {
    byte[] book =
        sheet(
            sheet -> {
              put(sheet, 0, "a", "b");
              put(sheet, 1, 1);
              sheet.formula(1, 1, "A2*2");
            });
    assertThatThrownBy(() -> Loads.inferred(book))
        .hasMessageContaining(
            "Line 2 of sheet 'Data' of standard input, column 'b': The file has no result");
  }

  @Test
  void anExportLoadsBackUnchanged(@TempDir Path folder) throws IOException {
    String columns =
        "id LONG, price DECIMAL(38,2), ratio DOUBLE, day DATE, at TIMESTAMP, time TIME, text STRING, tags ARRAY<INT>";
    List<Row> rows = new ArrayList<>();
    for (long id = 0; id < 600; id++) {
      rows.add(
          Row.of(
              id,
              new BigDecimal("7.50"),
              id / 7.0,
              LocalDate.of(2030, 3, 2),
              Instant.ofEpochMilli(id * 9_876_543_211L),
              LocalTime.NOON,
              "=1+1",
              null));
    }
    rows.add(
        Row.of(
            Long.MAX_VALUE,
            new BigDecimal("12345678901234567890.12"),
            Double.NaN,
            LocalDate.of(1850, 1, 1),
            Instant.ofEpochSecond(1, 1000),
            null,
            " a\r\n\0_x0041_<東😀> ",
            List.of(1)));
    Path file = folder.resolve("rows.xlsx");

    WorkbookFile.write(file, ColumnParser.parse(columns), rows.iterator());

    assertThat(Loads.into(columns, Files.readAllBytes(file)).rows()).isEqualTo(rows);
  }

  @Test
  void anEmptyFileIsToldFromOneOfAnotherKind() {
    assertThatThrownBy(() -> Loads.inferred("", "--from_format", "XLSX"))
        .hasMessage("There is nothing in standard input.");
    assertThatThrownBy(() -> Loads.inferred("a\n1\n", "--from_format", "XLSX"))
        .hasMessageContaining("is not an Excel workbook");
  }

  private static void put(Worksheet sheet, int row, Object... values) {
    for (int i = 0; i < values.length; i++) {
      if (values[i] instanceof Number number) {
        sheet.value(row, i, number);
      } else if (values[i] instanceof Boolean truth) {
        sheet.value(row, i, truth);
      } else if (values[i] instanceof String text) {
        sheet.value(row, i, text);
      }
    }
  }

  private static byte[] sheet(Consumer<Worksheet> content) throws IOException {
    return book(workbook -> content.accept(workbook.newWorksheet("Data")));
  }

  private static byte[] book(Consumer<Workbook> content) throws IOException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (Workbook workbook = new Workbook(bytes, "Test", null)) {
      content.accept(workbook);
    }
    return bytes.toByteArray();
  }
}
