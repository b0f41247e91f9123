package dev.tarn.server.protocol.hive;

import static java.util.stream.Collectors.toMap;

import dev.tarn.core.hive.HiveColumn;
import dev.tarn.core.hive.HiveStorage;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** How a table or a partition is stored, as it is sent. */
record StorageDescriptor(
    List<HiveColumn> cols,
    @Nullable String location,
    @Nullable String inputFormat,
    @Nullable String outputFormat,
    boolean compressed,
    int numBuckets,
    @Nullable SerDeInfo serdeInfo,
    List<String> bucketCols,
    List<Order> sortCols,
    Map<String, String> parameters,
    @Nullable SkewedInfo skewedInfo,
    boolean storedAsSubDirectories) {

  record SerDeInfo(
      @Nullable String name, @Nullable String serializationLib, Map<String, String> parameters) {}

  /** An order of 1 is ascending. */
  record Order(String col, int order) {}

  record SkewedInfo(
      List<String> names, List<List<String>> values, Map<List<String>, String> locations) {}

  static StorageDescriptor of(HiveStorage storage) {
    HiveStorage.SerDe serde = storage.serde();
    HiveStorage.Skew skew = storage.skew();
    return new StorageDescriptor(
        storage.columns(),
        storage.location(),
        storage.inputFormat(),
        storage.outputFormat(),
        storage.compressed(),
        storage.buckets(),
        new SerDeInfo(serde.name(), serde.library(), serde.parameters()),
        storage.bucketColumns(),
        storage.sortColumns().stream()
            .map(each -> new Order(each.column(), each.ascending() ? 1 : 0))
            .toList(),
        storage.parameters(),
        new SkewedInfo(
            skew.columns(),
            skew.values(),
            skew.folders().stream()
                .collect(
                    toMap(
                        HiveStorage.SkewFolder::values,
                        HiveStorage.SkewFolder::location,
                        (first, second) -> first))),
        storage.storedAsSubDirectories());
  }

  static HiveStorage read(@Nullable StorageDescriptor given) {
    return given == null ? HiveStorage.NONE : given.plain();
  }

  private HiveStorage plain() {
    return new HiveStorage(
        cols,
        location == null || location.isEmpty() ? null : location,
        inputFormat,
        outputFormat,
        serdeInfo == null
            ? HiveStorage.SerDe.NONE
            : new HiveStorage.SerDe(
                serdeInfo.name(), serdeInfo.serializationLib(), serdeInfo.parameters()),
        numBuckets,
        bucketCols,
        sortCols.stream()
            .map(each -> new HiveStorage.Order(each.col(), each.order() == 1))
            .toList(),
        skewedInfo == null
            ? HiveStorage.Skew.NONE
            : new HiveStorage.Skew(
                skewedInfo.names(),
                skewedInfo.values(),
                skewedInfo.locations().entrySet().stream()
                    .map(each -> new HiveStorage.SkewFolder(each.getKey(), each.getValue()))
                    .toList()),
        compressed,
        storedAsSubDirectories,
        parameters);
  }
}
