package dev.tarn.formats.delta;

import static dev.tarn.formats.delta.TestTable.ID;
import static dev.tarn.formats.delta.TestTable.NAME;
import static dev.tarn.formats.delta.TestTable.by;
import static dev.tarn.formats.delta.TestTable.delta;
import static dev.tarn.formats.rows.RowReaders.drain;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.tarn.api.error.InvalidArgumentException;
import dev.tarn.api.error.StorageException;
import dev.tarn.api.error.UnsupportedException;
import dev.tarn.api.rows.Row;
import dev.tarn.api.rows.RowReader;
import dev.tarn.api.type.Column;
import dev.tarn.api.type.Type;
import dev.tarn.formats.rows.WriteLimits;
import io.delta.kernel.internal.deletionvectors.Base85Codec;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.util.Map;
import java.util.UUID;
import java.util.stream.IntStream;
import java.util.zip.CRC32;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.roaringbitmap.RoaringBitmap;

class ReadTest {
  @TempDir Path root;
  private TestTable table;

  @BeforeEach
  void pickAFolderThatNeedsEscaping() {
    table = new TestTable(root.resolve("a b%20#?é"));
  }

  @Test
  void anEarlierVersionHasItsOwnColumnsAndRows() {
    table.create(delta(ID));
    table.append(Row.of(1));
    table.alterColumns(ID, NAME);
    table.append(Row.of(2, "b"));

    RowReader earlier = table.rows().read(1);
    assertThat(earlier.columns()).containsExactly(ID);
    assertThat(drain(earlier)).containsExactly(Row.of(1));
    for (long version : new long[] {-1, 4}) {
      assertThatThrownBy(() -> table.rows().read(version))
          .isInstanceOf(InvalidArgumentException.class)
          .hasMessage(
              "Cannot read table main.sales.orders: it has no version %s; the latest is 3.",
              version);
    }
  }

  @Test
  void olderFilesComeFirstWhateverTheirPlaceInTheLog() {
    table.create(delta(ID));
    for (int written : new int[] {2, 3, 1}) {
      long version = table.append(Row.of(written)).version();
      table.commit(
          Map.of("add", table.actions(version, "add").get(0).put("modificationTime", written)));
    }

    assertThat(table.read()).containsExactly(Row.of(1), Row.of(2), Row.of(3));
  }

  @Test
  void widenedColumnsReadInTheirNewTypes() {
    table.create(
        delta(columns(Type.BYTE, Type.INT, Type.FLOAT, Type.INT, Type.decimal(3, 1), Type.DATE)));
    table.append(Row.of((byte) 1, 2, 0.5f, 4, new BigDecimal("5.5"), LocalDate.of(2030, 1, 2)));
    table.requireFeature("typeWidening");
    table.alterColumns(
        columns(
            Type.LONG,
            Type.DOUBLE,
            Type.DOUBLE,
            Type.decimal(12, 2),
            Type.decimal(30, 3),
            Type.TIMESTAMP_NTZ));

    assertThat(table.read())
        .containsExactly(
            Row.of(
                1L,
                2.0,
                0.5,
                new BigDecimal("4.00"),
                new BigDecimal("5.500"),
                LocalDateTime.of(2030, 1, 2, 0, 0)));
  }

  @Test
  void aRenamedColumnKeepsItsValues() {
    table.create(delta(ID, NAME.withName("old name")).withLayout(by("old name")));
    table.append(Row.of(1, "a"));
    table.alter(
        metadata -> {
          metadata.put(
              "schemaString",
              metadata
                  .get("schemaString")
                  .asText()
                  .replace("old name", "new")
                  .replace("\"id\"", "\"key\""));
          metadata.putArray("partitionColumns").add("new");
        });

    assertThat(table.register(delta()).definition().columns())
        .extracting(Column::name)
        .containsExactly("key", "new");
    assertThat(table.read()).containsExactly(Row.of(1, "a"));
  }

  @Test
  void rowsInADeletionVectorAreLeftOut() throws IOException {
    table.create(delta(ID).withProperties(Map.of("delta.enableDeletionVectors", "true")));
    table.append(Row.of(0), Row.of(1), Row.of(2), Row.of(3));
    ObjectNode file = table.actions(1, "add").get(0);
    ObjectNode thinned = file.deepCopy();
    thinned.set("deletionVector", writeDeletionVector(0, 1, 3));

    table.commit(Map.of("remove", file, "add", thinned));

    assertThat(table.read()).containsExactly(Row.of(2));
  }

  @Test
  void aMissingDataFileFailsTheReadForGood() throws IOException {
    table.create(delta(ID));
    table.append(Row.of(1));
    Files.delete(table.dataFiles().get(0));

    try (RowReader reader = table.rows().read()) {
      assertThatThrownBy(reader::hasNext)
          .isInstanceOf(StorageException.class)
          .hasMessageContainingAll("main.sales.orders", ".parquet is gone");
      assertThatThrownBy(reader::hasNext).isInstanceOf(StorageException.class);
    }
  }

  @Test
  void aDamagedDataFileIsNamed() throws IOException {
    table.create(delta(ID));
    table.append(Row.of(1));
    Files.writeString(table.dataFiles().get(0), "this is not a Parquet file");

    assertThatThrownBy(table::read)
        .isInstanceOf(StorageException.class)
        .hasMessageContainingAll("main.sales.orders", ".parquet is unreadable");
  }

  @Test
  void aManagedTableWhoseFilesAreGoneDoesNotPassForEmpty() {
    assertThatThrownBy(() -> table.rows(delta(ID), true, WriteLimits.forThisHeap()).read())
        .isInstanceOf(StorageException.class)
        .hasMessageContaining("_delta_log is gone");
  }

  @Test
  void aColumnWhoseValuesNoRowCanHoldIsNamed() {
    table.create(delta(ID, NAME.withType(Type.VARIANT)));

    assertThatThrownBy(table::read)
        .isInstanceOf(UnsupportedException.class)
        .hasMessageContaining("name is VARIANT");
    assertThatThrownBy(table::append)
        .isInstanceOf(UnsupportedException.class)
        .hasMessageContaining("name is VARIANT");
  }

  private static Column[] columns(Type... types) {
    return IntStream.range(0, types.length)
        .mapToObj(i -> Column.of("c" + i, types[i]))
        .toArray(Column[]::new);
  }

  /** Writes the file as the protocol lays it out, and returns its descriptor. */
  private ObjectNode writeDeletionVector(int... rows) throws IOException {
    RoaringBitmap bitmap = RoaringBitmap.bitmapOf(rows);
    ByteBuffer data =
        ByteBuffer.allocate(16 + bitmap.serializedSizeInBytes()).order(ByteOrder.LITTLE_ENDIAN);
    int portableMagic = 1681511377;
    bitmap.serialize(data.putInt(portableMagic).putLong(1).putInt(0));
    CRC32 checksum = new CRC32();
    checksum.update(data.array());
    UUID id = UUID.randomUUID();
    Files.write(
        table.folder.resolve("deletion_vector_" + id + ".bin"),
        ByteBuffer.allocate(9 + data.capacity())
            .put((byte) 1)
            .putInt(data.capacity())
            .put(data.array())
            .putInt((int) checksum.getValue())
            .array());
    return TestTable.JSON
        .createObjectNode()
        .put("storageType", "u")
        .put("pathOrInlineDv", Base85Codec.encodeUUID(id))
        .put("offset", 1)
        .put("sizeInBytes", data.capacity())
        .put("cardinality", rows.length);
  }
}
