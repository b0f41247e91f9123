package dev.tarn.engine.load;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tarn.api.error.InvalidArgumentException;
import dev.tarn.api.error.TarnException;
import dev.tarn.api.rows.Row;
import dev.tarn.formats.arrow.ArrowRowReader;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Arrow IPC as pyarrow and Polars write it. {@code arrow_samples.py} makes the files. */
class ArrowTest {
  @ParameterizedTest
  @ValueSource(
      strings = {
        "pyarrow.feather",
        "pyarrow.arrows",
        "polars.arrow",
        "polars.ipc",
        "polars.arrows"
      })
  void loadsAsTheSameRowsDoFromParquet(String file) throws IOException {
    Loads parquet = Loads.inferred(sample(file.replaceAll("\\..*", ".parquet")));

    assertThat(Loads.inferred(sample(file))).isEqualTo(parquet);
    assertThat(parquet.rows()).hasSize(4);
    assertThat(parquet.columns()).anyMatch(column -> ("" + column.comment()).contains("seconds"));
  }

  @Test
  void layoutsThatParquetLacksGiveTheirValues() throws IOException {
    assertThat(Loads.inferred(sample("rare.arrow")).rows())
        .containsExactly(
            Row.of("a", List.of(2L, 3L), new BigDecimal("1200"), true),
            Row.of("a", List.of(1L, 2L), null, false),
            Row.of(null, List.of(), new BigDecimal("-100"), null));
    assertThat(Loads.inferred(sample("wide.arrow")).rows())
        .containsExactly(Row.of(new BigDecimal(2).pow(100).negate()));
    assertThat(Loads.inferred(sample("long.feather")).rows())
        .containsExactly(Row.of("abcdefghij".repeat(20_000)));
  }

  @Test
  void aStreamMayExtendAndReplaceItsDictionariesAndBeGzipped() throws IOException {
    ByteArrayOutputStream packed = new ByteArrayOutputStream();
    try (OutputStream out = new GZIPOutputStream(packed)) {
      out.write(sample("dictionaries.arrows"));
    }

    assertThat(Loads.inferred(packed.toByteArray()).rows())
        .map(row -> row.get(0))
        .containsExactly("a", "b", "a", "b", "c", "z");
  }

  @ParameterizedTest
  @CsvSource({
    "interval.arrow, v STRING, column v has Arrow's type Interval",
    "noon.arrow, v DATE, has a time of day",
    "latin.arrow, v STRING, not UTF-8",
    "twice.arrow, 'v MAP<BYTE,BYTE>', has a key twice",
    "wide.arrow, v LONG, 'Row 1 of standard input, column ''v'''"
  })
  void whatWouldChangeAValueIsRefused(String file, String columns, String cause) {
    assertThatThrownBy(() -> Loads.into(columns, sample(file))).hasMessageContaining(cause);
  }

  @Test
  void noRowsAreLostUnnoticed() throws IOException {
    byte[] stream = sample("dictionaries.arrows");
    byte[] file = sample("polars.arrow");
    byte[] joined = new String(stream, ISO_8859_1).repeat(2).getBytes(ISO_8859_1);

    assertThat(Loads.inferred(Arrays.copyOf(stream, stream.length - 8)).remarks())
        .contains("lacks the mark that ends an Arrow stream");
    assertThatThrownBy(() -> Loads.inferred(Arrays.copyOf(stream, stream.length - 9)))
        .hasMessageContaining("cut short");
    assertThatThrownBy(() -> Loads.inferred(Arrays.copyOf(file, file.length - 1)))
        .hasMessageContaining("cut short");
    assertThatThrownBy(() -> Loads.inferred(joined)).hasMessageContaining("more follows");
  }

  @Test
  void aBatchIsNotUnpackedBeyondTheMemoryForIt(@TempDir Path folder) throws IOException {
    Path file = Files.write(folder.resolve("f"), sample("long.feather"));

    try (ArrowRowReader reader = ArrowRowReader.open(file, 100_000)) {
      assertThatThrownBy(reader::read)
          .isInstanceOf(InvalidArgumentException.class)
          .hasMessageContaining("smaller batches");
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"pyarrow.arrows", "polars.arrow", "rare.arrow"})
  void damageIsNamedInPlainWords(String name, @TempDir Path folder) throws IOException {
    Random random = new Random(1);
    int refused = 0;
    for (int i = 0; i < 150; i++) {
      byte[] bytes = sample(name);
      bytes[random.nextInt(bytes.length)] = (byte) random.nextInt();
      try (ArrowRowReader reader =
          ArrowRowReader.open(Files.write(folder.resolve("f"), bytes), 1 << 20)) {
        while (reader.read() != null) {}
      } catch (TarnException e) {
        assertThat(e.getMessage()).doesNotContain("Exception", "java.");
        refused++;
      }
    }
    assertThat(refused).isGreaterThan(10);
  }

  @Test
  void encryptedParquetIsCalledThatButAHeaderMayStartAlike() {
    assertThatThrownBy(() -> Loads.inferred("PARE.\0\0\0sealed\6\0\0\0PARE"))
        .hasMessageContaining("encrypted Parquet");
    assertThat(Loads.inferred("PARE\tPAR1\n1\t2\n").schema()).isEqualTo("PARE LONG, PAR1 LONG");
  }

  private static byte[] sample(String name) throws IOException {
    try (InputStream in = ArrowTest.class.getResourceAsStream("/arrow/" + name)) {
      return in.readAllBytes();
    }
  }
}
