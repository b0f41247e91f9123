package dev.tarn.json;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tarn.api.error.ForbiddenException;
import dev.tarn.api.error.UnavailableException;
import dev.tarn.api.rows.Row;
import dev.tarn.api.rows.RowReader;
import dev.tarn.api.type.Column;
import dev.tarn.api.type.Type;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class RowLinesTest {
  private static final Type PAIR =
      Type.struct(Column.of("a", Type.NULL), Column.of("b", Type.array(Type.FLOAT)));
  private static final Map<Type, List<?>> VALUES =
      Map.ofEntries(
          Map.entry(Type.BOOLEAN, List.of(true, false)),
          Map.entry(Type.BYTE, List.of(Byte.MIN_VALUE)),
          Map.entry(Type.SHORT, List.of(Short.MAX_VALUE)),
          Map.entry(Type.INT, List.of(Integer.MIN_VALUE)),
          Map.entry(Type.LONG, List.of(1L, Long.MAX_VALUE)),
          Map.entry(Type.FLOAT, List.of(0.1f, -0f, Float.NaN, Float.NEGATIVE_INFINITY)),
          Map.entry(Type.DOUBLE, List.of(Double.MIN_VALUE, -0d, Double.NaN, 1 / 0d)),
          Map.entry(Type.decimal(38, 10), List.of(new BigDecimal("0E-10"))),
          Map.entry(Type.DATE, List.of(LocalDate.of(-44, 3, 15), LocalDate.of(50_000, 1, 1))),
          Map.entry(Type.TIME, List.of(LocalTime.MIDNIGHT, LocalTime.MAX)),
          Map.entry(Type.timestamp(9), List.of(Instant.ofEpochSecond(-1, 1), Instant.MAX)),
          Map.entry(Type.TIMESTAMP_NTZ, List.of(LocalDateTime.MIN)),
          Map.entry(Type.STRING, List.of("", "a\n\0\"😀 ", "null")),
          Map.entry(Type.BINARY, List.of(new byte[0], new byte[] {-1, 0})),
          Map.entry(Type.UUID, List.of(new UUID(-1, 1))),
          Map.entry(
              Type.map(Type.DATE, PAIR),
              List.of(Map.of(), Map.of(LocalDate.EPOCH, Row.of(null, Arrays.asList(1f, null))))));

  @Test
  void everyValueArrivesAsItWas() throws IOException {
    for (Map.Entry<Type, List<?>> kind : VALUES.entrySet()) {
      List<Column> columns = List.of(Column.of("v", kind.getKey()), Column.of("n", kind.getKey()));
      List<Row> rows = kind.getValue().stream().map(value -> Row.of(value, null)).toList();
      byte[] lines = write(columns, rows);

      assertThat(open(lines).columns()).isEqualTo(columns);
      assertThat(read(lines)).isEqualTo(rows);
    }
    assertThat(read(write(List.of(), List.of(Row.of(), Row.of())))).hasSize(2);
  }

  @Test
  void aStreamThatIsCutAnywhereNeverLooksComplete() throws IOException {
    byte[] whole =
        write(
            List.of(Column.of("n", Type.INT), Column.of("s", Type.STRING)),
            IntStream.range(0, 12).mapToObj(i -> Row.of(i, "é")).toList());

    for (int length = 0; length < whole.length - 1; length++) {
      byte[] part = Arrays.copyOf(whole, length);
      assertThatThrownBy(() -> read(part)).isInstanceOf(UnavailableException.class);
    }
    byte[] gap = new String(whole, UTF_8).replace("[3,\"é\"]", "").getBytes(UTF_8);
    assertThatThrownBy(() -> read(gap)).hasMessageContaining("after 11");
  }

  @Test
  void anErrorIsThrownAsItWas() {
    String error = new String(RowLines.failure(new ForbiddenException("No.")), UTF_8);

    for (String before : List.of("\n", "{\"columns\":[]}\n[]\n\n")) {
      assertThatThrownBy(() -> read((before + error).getBytes(UTF_8)))
          .isInstanceOf(ForbiddenException.class)
          .hasMessage("No.");
    }
  }

  private static byte[] write(List<Column> columns, List<Row> rows) throws IOException {
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    RowLines.write(new Listed(columns, rows.iterator()), out);
    return out.toByteArray();
  }

  private static RowReader open(byte[] lines) {
    return RowLines.read(
        new ByteArrayInputStream(lines),
        () -> {},
        cause -> new UnavailableException(String.valueOf(cause.getMessage())),
        remark -> {});
  }

  private static List<Row> read(byte[] lines) {
    List<Row> rows = new ArrayList<>();
    open(lines).forEachRemaining(rows::add);
    return rows;
  }

  private record Listed(List<Column> columns, Iterator<Row> rows) implements RowReader {
    @Override
    public boolean hasNext() {
      return rows.hasNext();
    }

    @Override
    public Row next() {
      return rows.next();
    }

    @Override
    public void close() {}
  }
}
