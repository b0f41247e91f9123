package dev.tarn.formats.values;

/** Floats of 16 bits: a sign, 5 bits of exponent and 10 of fraction. */
public final class HalfFloat {
  private HalfFloat() {}

  public static float toFloat(short bits) {
    int exponent = (bits >> 10) & 0x1f;
    int fraction = bits & 0x3ff;
    float size;
    if (exponent == 0x1f) {
      size = fraction == 0 ? Float.POSITIVE_INFINITY : Float.NaN;
    } else {
      size =
          Math.scalb(
              (float) (exponent == 0 ? fraction : fraction | 0x400), Math.max(exponent, 1) - 25);
    }
    return bits < 0 ? -size : size;
  }
}
