package dev.tarn.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tarn.api.Name;
import dev.tarn.api.Tarn;
import dev.tarn.api.rows.Row;
import dev.tarn.api.rows.RowReader;
import dev.tarn.api.table.TableDefinition;
import dev.tarn.api.table.TableInfo;
import dev.tarn.api.type.Column;
import dev.tarn.api.type.Type;
import dev.tarn.formats.table.Evolution;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Loads that give a table the columns and the types that their input needs. */
class EvolveTest {
  private static final Map<String, String> EVOLVE = Map.of("evolve", "true");
  private static final Column ID = Column.of("id", Type.INT);

  private static Tarn tarn;
  private static Path folder;

  private final List<String> said = new ArrayList<>();
  private final Name name = Name.of("default", "main", "default", "t" + System.nanoTime());

  @BeforeAll
  static void open(@TempDir Path home) {
    folder = home;
    tarn = Tarn.open(home.resolve("data"));
  }

  @AfterAll
  static void close() {
    tarn.close();
  }

  @ParameterizedTest
  @ValueSource(strings = {"delta", "iceberg", "paimon"})
  void columnsAndRowsComeInOneVersion(String format) throws IOException {
    create(format, ID, Column.of("price", Type.decimal(4, 2)), Column.of("n", Type.INT));
    append("id,price,n\n1,1.50,7\n", EVOLVE);
    int versions = tarn.rows(table()).history().size();
    assertThat(said).isEmpty();

    append("ID,day,price,n\n3000000000,2030-03-02,123.25,8\n", EVOLVE);

    assertThat(columns()).isEqualTo("[id LONG, price DECIMAL(5,2), n INT, day DATE]");
    assertThat(rows())
        .containsExactlyInAnyOrder(
            Row.of(1L, new BigDecimal("1.50"), 7, null),
            Row.of(3_000_000_000L, new BigDecimal("123.25"), 8, LocalDate.of(2030, 3, 2)));
    assertThat(tarn.rows(table()).history()).hasSize(versions + 1);
    assertThat(said)
        .containsExactly(
            "Changed the table's columns: widened id from INT to LONG; widened price from DECIMAL(4,2) to DECIMAL(5,2); added day DATE.");

    tarn.transfers(said::add).overwrite(table(), file("id,at\n5,2030-03-02T10:00:00\n"), EVOLVE);
    assertThat(rows())
        .containsExactly(Row.of(5L, null, null, null, LocalDateTime.of(2030, 3, 2, 10, 0)));
  }

  @ParameterizedTest
  @ValueSource(strings = {"delta", "iceberg", "paimon"})
  void aLoadThatFailsChangesNoColumn(String format) {
    create(format, ID);

    assertThatThrownBy(() -> append("id,note\n3000000000,a\nsoon,b\n", EVOLVE))
        .hasMessageContainingAll("Line 3", "'soon'");
    assertThatThrownBy(() -> append("city,note\nOslo,a\n", EVOLVE))
        .hasMessageContaining("No field of");

    assertThat(columns()).isEqualTo("[id INT]");
    assertThat(rows()).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(strings = {"delta", "iceberg", "paimon"})
  void aStructGainsFields(String format) throws IOException {
    create(format, ID, Column.of("place", new Type.Struct(List.of(Column.of("zip", Type.INT)))));
    append("{\"id\": 1, \"place\": {\"zip\": 10}}", Map.of("from_format", "json"));
    String more = "{\"id\": 2, \"place\": {\"city\": \"Oslo\", \"zip\": 20}}";

    assertThatThrownBy(() -> append(more, Map.of("from_format", "json")))
        .hasMessageContaining("--evolve");
    append(more, Map.of("from_format", "json", "evolve", "true"));

    assertThat(rows())
        .containsExactlyInAnyOrder(Row.of(1, Row.of(10, null)), Row.of(2, Row.of(20, "Oslo")));
  }

  @Test
  void aPaimonKeyThatIsTooNarrowIsNamed() {
    tarn.sql(
            "CREATE TABLE %s WITH (format = 'paimon', primary_key = 'id') AS SELECT 1 AS id"
                .formatted(name.last()))
        .close();

    assertThatThrownBy(() -> append("id\n3000000000\n", EVOLVE))
        .hasMessageContainingAll("'id' would need a wider type", "CREATE TABLE AS");
  }

  @Test
  void wholeNumbersBecomeDecimalsWhereTheFormatAllows() throws IOException {
    create("delta", Column.of("id", Type.LONG));
    append("id\n7\n", EVOLVE);

    append("id,other\n1.5,x\n2.25,y\n", Map.of("evolve", "true", "ignore_unknown", "true"));

    assertThat(columns()).isEqualTo("[id DECIMAL(22,2)]");
    assertThat(rows()).contains(Row.of(new BigDecimal("7.00")), Row.of(new BigDecimal("1.50")));
  }

  @Test
  void errorsNameTheWayOut() {
    create("iceberg", ID);

    assertThatThrownBy(() -> append("id,note\n1,a\n", Map.of()))
        .hasMessageContaining("--evolve adds it");
    assertThatThrownBy(() -> append("id\n3000000000\n", Map.of()))
        .hasMessageContaining("--evolve widens the column to LONG");
    assertThatThrownBy(() -> append("id\n1.5\n", EVOLVE))
        .hasMessageContaining("Iceberg cannot change the column 'id'");
  }

  @Test
  void aCarriedRowFitsTheNewColumns() {
    List<Column> before = List.of(ID, Column.of("s", Type.array(new Type.Struct(List.of(ID)))));
    List<Column> after =
        List.of(
            ID.withType(Type.decimal(12, 2)),
            Column.of(
                "s",
                Type.array(
                    new Type.Struct(List.of(ID.withType(Type.LONG), Column.of("b", Type.DATE))))),
            Column.of("c", Type.STRING));

    assertThat(Evolution.carry(Row.of(1, List.of(Row.of(2))), before, after))
        .isEqualTo(Row.of(new BigDecimal("1.00"), List.of(Row.of(2L, null)), null));
  }

  private void create(String format, Column... columns) {
    tarn.tables().create(name, TableDefinition.of(format, List.of(columns)));
  }

  private void append(String text, Map<String, String> options) throws IOException {
    tarn.transfers(said::add).append(table(), file(text), options);
  }

  private static Path file(String text) throws IOException {
    return Files.writeString(Files.createTempFile(folder, "input", ".csv"), text);
  }

  private TableInfo table() {
    return tarn.tables().load(name);
  }

  private String columns() {
    return table().columns().toString();
  }

  private List<Row> rows() {
    List<Row> rows = new ArrayList<>();
    try (RowReader reader = tarn.rows(table()).read()) {
      reader.forEachRemaining(rows::add);
    }
    return rows;
  }
}
