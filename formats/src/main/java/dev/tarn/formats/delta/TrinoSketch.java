package dev.tarn.formats.delta;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.tarn.api.type.Type;
import dev.tarn.formats.statistics.ThetaSketch;
import dev.tarn.formats.table.Analysis;
import dev.tarn.formats.values.EpochMicros;
import dev.tarn.json.Json;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.Arrays;
import java.util.Base64;
import java.util.stream.IntStream;
import org.apache.parquet.column.values.bloomfilter.XxHash;

/**
 * A column's entry in Trino's extended statistics: a HyperLogLog in Airlift's dense form. Trino
 * merges the values of its own writes into it, so each type is hashed as Trino hashes it.
 */
final class TrinoSketch implements Analysis.Sketch {
  private static final byte DENSE_V2 = 3;
  private static final int INDEX_BITS = 12;
  private static final int MAX_DELTA = 15;
  private static final int SHORT_DECIMAL_DIGITS = 18;
  private static final long TRUE_HASH = 19144387141682250L;
  private static final long FALSE_HASH = -2447670524089286488L;
  private static final XxHash XX_HASH = new XxHash();

  private final Type type;
  private final int[] buckets = new int[1 << INDEX_BITS];

  /** Tarn's own count, so that a table has the same figures in every format. */
  private final ThetaSketch counted = new ThetaSketch();

  private long totalLength;

  TrinoSketch(Type type) {
    this.type = type;
  }

  @Override
  public void add(Object value) {
    counted.add(value);
    long hash = hash(value);
    int bucket = (int) (hash >>> (Long.SIZE - INDEX_BITS));
    int zeros = Long.numberOfLeadingZeros(hash << INDEX_BITS | 1L << (INDEX_BITS - 1));
    buckets[bucket] = Math.max(buckets[bucket], zeros + 1);
  }

  @Override
  public long distinct() {
    return counted.distinct();
  }

  JsonNode toJson() {
    ObjectNode json = Json.object().put("ndvSummary", Base64.getEncoder().encodeToString(dense()));
    return totalLength == 0 ? json : json.put("totalSizeInBytes", totalLength);
  }

  /** Four bits for each bucket's distance from the lowest, and a list of what does not fit. */
  private byte[] dense() {
    int baseline = Arrays.stream(buckets).min().orElseThrow();
    int[] deltas = Arrays.stream(buckets).map(value -> value - baseline).toArray();
    int[] overflows =
        IntStream.range(0, deltas.length).filter(i -> deltas[i] > MAX_DELTA).toArray();
    ByteBuffer out = ByteBuffer.allocate(5 + deltas.length / 2 + 3 * overflows.length);
    out.order(ByteOrder.LITTLE_ENDIAN).put(DENSE_V2).put((byte) INDEX_BITS).put((byte) baseline);
    for (int i = 0; i < deltas.length; i += 2) {
      out.put((byte) (Math.min(deltas[i], MAX_DELTA) << 4 | Math.min(deltas[i + 1], MAX_DELTA)));
    }
    out.putShort((short) overflows.length);
    Arrays.stream(overflows).forEach(bucket -> out.putShort((short) bucket));
    Arrays.stream(overflows).forEach(bucket -> out.put((byte) (deltas[bucket] - MAX_DELTA)));
    return out.array();
  }

  private long hash(Object value) {
    if (value instanceof Boolean flag) {
      return flag ? TRUE_HASH : FALSE_HASH;
    }
    if (value instanceof String || value instanceof byte[]) {
      byte[] bytes = value instanceof String text ? text.getBytes(UTF_8) : (byte[]) value;
      totalLength += bytes.length;
      return XX_HASH.hashBytes(bytes);
    }
    if (type instanceof Type.Decimal decimal && decimal.precision() > SHORT_DECIMAL_DIGITS) {
      BigInteger unscaled = ((BigDecimal) value).unscaledValue();
      return hashLong(unscaled.shiftRight(Long.SIZE).longValue()) ^ hashLong(unscaled.longValue());
    }
    return hashLong(asLong(value));
  }

  /** Adding zero turns a negative zero into a positive one. */
  private static long asLong(Object value) {
    if (value instanceof Double number) {
      return Double.doubleToLongBits(number + 0.0);
    }
    if (value instanceof Float number) {
      return Float.floatToIntBits(number + 0.0f);
    }
    if (value instanceof BigDecimal number) {
      return number.unscaledValue().longValue();
    }
    if (value instanceof LocalDate date) {
      return date.toEpochDay();
    }
    if (value instanceof Instant instant) {
      return instant.toEpochMilli();
    }
    if (value instanceof LocalDateTime local) {
      return EpochMicros.of(local.toInstant(ZoneOffset.UTC));
    }
    return ((Number) value).longValue();
  }

  private static long hashLong(long value) {
    return XX_HASH.hashBytes(littleEndian(Long.BYTES).putLong(value).array());
  }

  private static ByteBuffer littleEndian(int bytes) {
    return ByteBuffer.allocate(bytes).order(ByteOrder.LITTLE_ENDIAN);
  }
}
