package dev.tarn.formats.statistics;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tarn.formats.table.Analysis;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.HashSet;
import java.util.Set;
import java.util.function.Function;
import org.apache.commons.codec.digest.MurmurHash3;

/**
 * A theta sketch as Apache DataSketches hashes and stores it: all the hashes below a threshold,
 * which falls as they become too many. That library's releases for Java 17 refuse to run on 25.
 */
public final class ThetaSketch implements Analysis.Sketch {
  private static final int NOMINAL_ENTRIES = 4096;
  private static final int SEED = 9001;
  private static final byte SERIAL_VERSION = 3;
  private static final byte COMPACT_FAMILY = 3;
  private static final int READ_ONLY_COMPACT_ORDERED = 2 | 8 | 16;
  private static final int EMPTY = 4;

  private final Function<Object, byte[]> encoding;
  private final Set<Long> hashes = new HashSet<>();
  private long theta = Long.MAX_VALUE;
  private boolean hasEmptyValue;

  /** For a sketch that no other program merges with its own. */
  public ThetaSketch() {
    this(value -> value instanceof byte[] bytes ? bytes : value.toString().getBytes(UTF_8));
  }

  public ThetaSketch(Function<Object, byte[]> encoding) {
    this.encoding = encoding;
  }

  @Override
  public void add(Object value) {
    byte[] bytes = encoding.apply(value);
    if (bytes.length == 0) {
      // DataSketches passes over it.
      hasEmptyValue = true;
      return;
    }
    long hash = hash(bytes) >>> 1;
    if (hash != 0 && hash < theta && hashes.add(hash) && hashes.size() == 2 * NOMINAL_ENTRIES) {
      theta = sorted()[NOMINAL_ENTRIES];
      hashes.removeIf(kept -> kept >= theta);
    }
  }

  @Override
  public long distinct() {
    return estimate() + (hasEmptyValue ? 1 : 0);
  }

  /** What a reader of {@link #toBytes} finds. */
  public long estimate() {
    return (long) (hashes.size() / ((double) theta / Long.MAX_VALUE));
  }

  /** The compact and ordered form. */
  public byte[] toBytes() {
    int preambleLongs = theta < Long.MAX_VALUE ? 3 : hashes.size() > 1 ? 2 : 1;
    ByteBuffer out = ByteBuffer.allocate(Long.BYTES * (preambleLongs + hashes.size()));
    out.order(ByteOrder.LITTLE_ENDIAN)
        .put((byte) preambleLongs)
        .put(SERIAL_VERSION)
        .put(COMPACT_FAMILY)
        .putShort((short) 0)
        .put((byte) (READ_ONLY_COMPACT_ORDERED | (hashes.isEmpty() ? EMPTY : 0)))
        .putShort((short) MurmurHash3.hash128x64(littleEndian(1).putLong(SEED).array())[0]);
    if (preambleLongs > 1) {
      out.putInt(hashes.size()).putFloat(1);
    }
    if (preambleLongs > 2) {
      out.putLong(theta);
    }
    out.asLongBuffer().put(sorted());
    return out.array();
  }

  private long[] sorted() {
    return hashes.stream().mapToLong(Long::longValue).sorted().toArray();
  }

  private static long hash(byte[] bytes) {
    return MurmurHash3.hash128x64(bytes, 0, bytes.length, SEED)[0];
  }

  private static ByteBuffer littleEndian(int longs) {
    return ByteBuffer.allocate(longs * Long.BYTES).order(ByteOrder.LITTLE_ENDIAN);
  }
}
