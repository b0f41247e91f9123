package dev.tarn.formats.iceberg;

import java.math.BigDecimal;
import java.math.BigInteger;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;

/**
 * Polars 1.44 reads a negative decimal bound as a positive one, and a missing bound as zero, and so
 * skips files that it needs. It does notice a bound that comes out too large for its column, as the
 * column's least value does, and then fails in place of losing rows.
 */
public final class DecimalBounds {
  private DecimalBounds() {}

  /** The lower bound to record for a file whose least value, of any type, is this. */
  public static Object lower(Type type, Object least) {
    return type instanceof Types.DecimalType decimal && ((BigDecimal) least).signum() < 0
        ? new BigDecimal(
            BigInteger.ONE.subtract(BigInteger.TEN.pow(decimal.precision())), decimal.scale())
        : least;
  }
}
