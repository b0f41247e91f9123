package dev.tarn.core.hive;

import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A metastore's {@code StorageDescriptor}.
 *
 * @param buckets below 1 if there are none
 */
public record HiveStorage(
    List<HiveColumn> columns,
    @Nullable String location,
    @Nullable String inputFormat,
    @Nullable String outputFormat,
    SerDe serde,
    int buckets,
    List<String> bucketColumns,
    List<Order> sortColumns,
    Skew skew,
    boolean compressed,
    boolean storedAsSubDirectories,
    Map<String, String> parameters) {
  /** For an object that has no descriptor. */
  public static final HiveStorage NONE = of(List.of(), null, null, null, SerDe.NONE);

  public HiveStorage {
    columns = List.copyOf(columns);
    bucketColumns = List.copyOf(bucketColumns);
    sortColumns = List.copyOf(sortColumns);
    parameters = HiveProperties.copy(parameters);
  }

  /** One with no buckets, order or skew. */
  public static HiveStorage of(
      List<HiveColumn> columns,
      @Nullable String location,
      @Nullable String inputFormat,
      @Nullable String outputFormat,
      SerDe serde) {
    return new HiveStorage(
        columns,
        location,
        inputFormat,
        outputFormat,
        serde,
        -1,
        List.of(),
        List.of(),
        Skew.NONE,
        false,
        false,
        Map.of());
  }

  /** A {@code SerDeInfo}. */
  public record SerDe(
      @Nullable String name, @Nullable String library, Map<String, String> parameters) {
    public static final SerDe NONE = new SerDe(null, null, Map.of());

    public SerDe {
      parameters = HiveProperties.copy(parameters);
    }
  }

  /** One column of the order within a bucket. */
  public record Order(String column, boolean ascending) {}

  /** A {@code SkewedInfo}. */
  public record Skew(List<String> columns, List<List<String>> values, List<SkewFolder> folders) {
    public static final Skew NONE = new Skew(List.of(), List.of(), List.of());
  }

  /** Where the rows with some of the frequent values lie. */
  public record SkewFolder(List<String> values, String location) {}

  public HiveStorage withColumns(List<HiveColumn> columns) {
    return new HiveStorage(
        columns,
        location,
        inputFormat,
        outputFormat,
        serde,
        buckets,
        bucketColumns,
        sortColumns,
        skew,
        compressed,
        storedAsSubDirectories,
        parameters);
  }

  public HiveStorage withLocation(@Nullable String location) {
    return new HiveStorage(
        columns,
        location,
        inputFormat,
        outputFormat,
        serde,
        buckets,
        bucketColumns,
        sortColumns,
        skew,
        compressed,
        storedAsSubDirectories,
        parameters);
  }

  HiveStorage withBuckets(int buckets, List<String> bucketColumns, List<Order> sortColumns) {
    return new HiveStorage(
        columns,
        location,
        inputFormat,
        outputFormat,
        serde,
        buckets,
        bucketColumns,
        sortColumns,
        skew,
        compressed,
        storedAsSubDirectories,
        parameters);
  }
}
