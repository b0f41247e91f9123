package dev.tarn.acceptance.s3;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.tarn.api.rows.Row;
import dev.tarn.formats.table.TableFile;
import dev.tarn.json.Json;
import dev.tarn.storage.Location;
import dev.tarn.storage.WriteMode;
import io.delta.kernel.Scan;
import io.delta.kernel.Snapshot;
import io.delta.kernel.SnapshotBuilder;
import io.delta.kernel.TableManager;
import io.delta.kernel.data.ColumnVector;
import io.delta.kernel.data.ColumnarBatch;
import io.delta.kernel.data.FilteredColumnarBatch;
import io.delta.kernel.data.MapValue;
import io.delta.kernel.defaults.engine.DefaultEngine;
import io.delta.kernel.engine.Engine;
import io.delta.kernel.engine.FileReadResult;
import io.delta.kernel.expressions.Column;
import io.delta.kernel.expressions.Literal;
import io.delta.kernel.expressions.Predicate;
import io.delta.kernel.internal.InternalScanFileUtils;
import io.delta.kernel.internal.data.ScanStateRow;
import io.delta.kernel.internal.deletionvectors.Base85Codec;
import io.delta.kernel.internal.util.Utils;
import io.delta.kernel.internal.util.VectorUtils;
import io.delta.kernel.types.ArrayType;
import io.delta.kernel.types.DataType;
import io.delta.kernel.types.DateType;
import io.delta.kernel.types.DecimalType;
import io.delta.kernel.types.MapType;
import io.delta.kernel.types.StructType;
import io.delta.kernel.types.TimestampNTZType;
import io.delta.kernel.types.TimestampType;
import io.delta.kernel.utils.CloseableIterator;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Path;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import org.apache.hadoop.conf.Configuration;
import org.roaringbitmap.RoaringBitmap;

/** Delta Kernel, with its default engine. */
record DeltaLibrary(TestTable table) implements Library {
  private static final int PORTABLE_BITMAP = 1681511377;
  private static final Engine ENGINE = DefaultEngine.create(new Configuration());

  @Override
  public Reader open(Path scratch) throws IOException {
    SnapshotBuilder snapshots = TableManager.loadSnapshot(table.copyTo(scratch).toString());
    if (table.kind == TableKind.CATALOG_MANAGED_DELTA) {
      snapshots = snapshots.withMaxCatalogVersion(table.latest().number());
    }
    return new KernelReader(snapshots.build(ENGINE));
  }

  /** Kernel writes no deletion vectors, so this spells the commit itself. */
  @Override
  public void deleteRow(TableFile file, int position, Path scratch) throws IOException {
    RoaringBitmap bitmap = RoaringBitmap.bitmapOf(position);
    ByteBuffer bytes =
        ByteBuffer.allocate(16 + bitmap.serializedSizeInBytes()).order(ByteOrder.LITTLE_ENDIAN);
    bitmap.serialize(bytes.putInt(PORTABLE_BITMAP).putLong(1).putInt(0));
    long latest = table.stored().history().get(0).version();
    ObjectNode add = addition(file, latest);
    ObjectNode remove = Json.object().put("path", add.get("path").asText()).put("dataChange", true);
    add.putObject("deletionVector")
        .put("storageType", "i")
        .put("pathOrInlineDv", Base85Codec.encodeBytes(bytes.array()))
        .put("sizeInBytes", bytes.capacity())
        .put("cardinality", 1);
    table.storage.write(
        commit(latest + 1),
        WriteMode.IF_ABSENT,
        "{\"remove\":%s}\n{\"add\":%s}\n".formatted(remove, add));
  }

  private ObjectNode addition(TableFile file, long version) throws IOException {
    for (String line : table.storage.readString(commit(version)).lines().toList()) {
      JsonNode add = Json.parse(line.getBytes(UTF_8), "The action").path("add");
      if (add.path("path").asText().endsWith(file.location().lastSegment())) {
        return (ObjectNode) add;
      }
    }
    return addition(file, version - 1);
  }

  private Location commit(long version) {
    return table.folder.resolve("_delta_log/%020d.json".formatted(version));
  }

  private record KernelReader(Snapshot snapshot) implements Reader {
    @Override
    public List<Row> rows() throws IOException {
      Scan scan = snapshot.getScanBuilder().build();
      return read(scan, files(scan));
    }

    @Override
    public Found find(String column, Object value) throws IOException {
      DataType type = snapshot.getSchema().get(column).getDataType();
      Scan scan =
          snapshot
              .getScanBuilder()
              .withReadSchema(new StructType().add(snapshot.getSchema().at(0)))
              .withFilter(
                  value == null
                      ? new Predicate("IS_NULL", new Column(column))
                      : new Predicate("=", new Column(column), literal(type, value)))
              .build();
      List<io.delta.kernel.data.Row> files = files(scan);
      return new Found(files.size(), read(scan, files).stream().map(row -> row.get(0)).toList());
    }
  }

  private static List<io.delta.kernel.data.Row> files(Scan scan) {
    return Utils.intoRows(scan.getScanFiles(ENGINE)).toInMemoryList();
  }

  private static List<Row> read(Scan scan, List<io.delta.kernel.data.Row> files)
      throws IOException {
    io.delta.kernel.data.Row state = scan.getScanState(ENGINE);
    List<Row> rows = new ArrayList<>();
    for (io.delta.kernel.data.Row file : files) {
      CloseableIterator<ColumnarBatch> stored =
          ENGINE
              .getParquetHandler()
              .readParquetFiles(
                  Utils.singletonCloseableIterator(InternalScanFileUtils.getAddFileStatus(file)),
                  ScanStateRow.getPhysicalDataReadSchema(state),
                  Optional.empty())
              .map(FileReadResult::getData);
      for (FilteredColumnarBatch batch :
          Scan.transformPhysicalData(ENGINE, state, file, stored).toInMemoryList()) {
        ColumnarBatch data = batch.getData();
        IntStream.range(0, data.getSize())
            .filter(i -> batch.getSelectionVector().map(live -> live.getBoolean(i)).orElse(true))
            .mapToObj(
                i ->
                    IntStream.range(0, data.getSchema().length())
                        .mapToObj(column -> value(data.getColumnVector(column), i))
                        .toArray())
            .forEach(values -> rows.add(Row.of(values)));
      }
    }
    return rows;
  }

  private static Object value(ColumnVector vector, int i) {
    DataType type = vector.getDataType();
    if (vector.isNullAt(i)) {
      return null;
    }
    if (type instanceof StructType struct) {
      return Row.of(
          IntStream.range(0, struct.length())
              .mapToObj(field -> value(vector.getChild(field), i))
              .toArray());
    }
    if (type instanceof ArrayType) {
      ColumnVector elements = vector.getArray(i).getElements();
      return IntStream.range(0, elements.getSize()).mapToObj(j -> value(elements, j)).toList();
    }
    if (type instanceof MapType) {
      MapValue entries = vector.getMap(i);
      Map<Object, Object> map = new HashMap<>();
      for (int j = 0; j < entries.getSize(); j++) {
        map.put(value(entries.getKeys(), j), value(entries.getValues(), j));
      }
      return map;
    }
    if (type instanceof DateType) {
      return LocalDate.ofEpochDay(vector.getInt(i));
    }
    if (type instanceof TimestampType || type instanceof TimestampNTZType) {
      Instant instant = Instant.EPOCH.plus(vector.getLong(i), ChronoUnit.MICROS);
      return type instanceof TimestampType
          ? instant
          : LocalDateTime.ofInstant(instant, ZoneOffset.UTC);
    }
    return VectorUtils.getValueAsObject(vector, type, i);
  }

  private static Literal literal(DataType type, Object value) {
    return switch (value.getClass().getSimpleName()) {
      case "Boolean" -> Literal.ofBoolean((Boolean) value);
      case "Byte" -> Literal.ofByte((Byte) value);
      case "Short" -> Literal.ofShort((Short) value);
      case "Integer" -> Literal.ofInt((Integer) value);
      case "Long" -> Literal.ofLong((Long) value);
      case "Float" -> Literal.ofFloat((Float) value);
      case "Double" -> Literal.ofDouble((Double) value);
      case "String" -> Literal.ofString((String) value);
      case "byte[]" -> Literal.ofBinary((byte[]) value);
      case "BigDecimal" ->
          Literal.ofDecimal(
              (BigDecimal) value,
              ((DecimalType) type).getPrecision(),
              ((DecimalType) type).getScale());
      case "LocalDate" -> Literal.ofDate((int) ((LocalDate) value).toEpochDay());
      case "Instant" -> Literal.ofTimestamp(micros((Instant) value));
      case "LocalDateTime" ->
          Literal.ofTimestampNtz(micros(((LocalDateTime) value).toInstant(ZoneOffset.UTC)));
      default -> throw new AssertionError(value);
    };
  }

  private static long micros(Instant instant) {
    return instant.getEpochSecond() * 1_000_000 + instant.getNano() / 1000;
  }
}
