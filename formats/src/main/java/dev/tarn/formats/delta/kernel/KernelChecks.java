package dev.tarn.formats.delta.kernel;

import io.delta.kernel.internal.TableConfig;
import io.delta.kernel.internal.types.DataTypeJsonSerDe;
import io.delta.kernel.internal.types.TypeWideningChecker;
import io.delta.kernel.types.DataType;
import java.util.Map;

/** Rules that Kernel's public API applies only to a whole transaction. They throw as it would. */
public final class KernelChecks {
  private KernelChecks() {}

  public static void checkProperty(String key, String value) {
    TableConfig.validateAndNormalizeDeltaProperties(Map.of(key, value));
  }

  public static void checkSchema(String json) {
    DataTypeJsonSerDe.deserializeStructType(json);
  }

  public static boolean canWiden(DataType from, DataType to) {
    return TypeWideningChecker.isWideningSupported(from, to);
  }
}
