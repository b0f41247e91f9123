package dev.tarn.server.protocol.hive;

import static dev.tarn.server.protocol.hive.HiveError.INVALID_OBJECT;
import static dev.tarn.server.protocol.hive.HiveError.META;
import static dev.tarn.server.protocol.hive.HiveError.NO_SUCH_OBJECT;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.mapping;
import static java.util.stream.Collectors.toList;
import static java.util.stream.Collectors.toSet;

import dev.tarn.api.Name;
import dev.tarn.api.ObjectInfo;
import dev.tarn.api.table.HiveStatistics;
import dev.tarn.api.table.Partitions;
import dev.tarn.api.table.TableInfo;
import dev.tarn.core.hive.HiveNames;
import dev.tarn.core.hive.HiveProperties;
import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The statistics that engines keep about the columns of Hive tables and their partitions. */
record StatisticsCalls(Metastore metastore) {
  record Subject(
      boolean isTableLevel,
      String dbName,
      String tableName,
      @Nullable String partName,
      @Nullable Long lastAnalyzed,
      @Nullable String catName) {}

  record Statistics(Subject subject, List<ColumnStatistics> columns) {}

  record SetRequest(List<Statistics> statistics, boolean needMerge) {}

  record SetResponse(boolean result) {}

  record TableRequest(
      String dbName, String tblName, List<String> columns, @Nullable String catName) {}

  record TableResult(List<ColumnStatistics> columns) {}

  record PartitionsRequest(
      String dbName,
      String tblName,
      List<String> columns,
      List<String> partitions,
      @Nullable String catName) {}

  record PartitionsResult(Map<String, List<ColumnStatistics>> partitions) {}

  @Rpc(
      name = "get_table_statistics_req",
      errors = {NO_SUCH_OBJECT, META})
  TableResult ofTable(TableRequest request) {
    PartitionsRequest whole =
        new PartitionsRequest(
            request.dbName(),
            request.tblName(),
            request.columns(),
            List.of(HiveStatistics.TABLE),
            request.catName());
    return new TableResult(
        ofPartitions(whole).partitions().getOrDefault(HiveStatistics.TABLE, List.of()));
  }

  @Rpc(
      name = "get_partitions_statistics_req",
      errors = {NO_SUCH_OBJECT, META})
  PartitionsResult ofPartitions(PartitionsRequest request) {
    ObjectInfo table = metastore.in(request.catName()).member(request.dbName(), request.tblName());
    if (!keepsStatistics(table) || request.partitions().isEmpty()) {
      return new PartitionsResult(Map.of());
    }
    Set<String> columns = request.columns().stream().map(HiveNames::fold).collect(toSet());
    return new PartitionsResult(
        partitions().statistics(table.name(), request.partitions()).stream()
            .filter(each -> columns.contains(HiveNames.fold(each.column())))
            .collect(
                groupingBy(HiveStatistics::partition, mapping(ColumnStatistics::of, toList()))));
  }

  @Rpc(
      name = {"update_table_column_statistics", "update_partition_column_statistics"},
      errors = {NO_SUCH_OBJECT, INVALID_OBJECT, META})
  boolean set(Statistics statistics) {
    return set(new SetRequest(List.of(statistics), false));
  }

  /** Figures that are to be merged cover only new rows. The old ones are then wrong, and so go. */
  @Rpc(
      name = "set_aggr_stats_for",
      errors = {NO_SUCH_OBJECT, INVALID_OBJECT, META})
  boolean set(SetRequest request) {
    Map<Name, List<HiveStatistics>> byTable = new LinkedHashMap<>();
    for (Statistics each : request.statistics()) {
      Subject subject = each.subject();
      Name table =
          metastore.in(subject.catName()).member(subject.dbName(), subject.tableName()).name();
      String partition =
          subject.isTableLevel() ? HiveStatistics.TABLE : String.valueOf(subject.partName());
      Long seconds = subject.lastAnalyzed();
      Instant analyzedAt =
          (seconds == null || seconds <= 0 || seconds > Integer.MAX_VALUE)
              ? null
              : Instant.ofEpochSecond(seconds);
      if (request.needMerge() && !each.columns().isEmpty()) {
        partitions()
            .dropStatistics(
                table,
                partition,
                each.columns().stream()
                    .map(ColumnStatistics::colName)
                    .map(HiveNames::fold)
                    .toList());
      } else {
        each.columns()
            .forEach(
                column ->
                    byTable
                        .computeIfAbsent(table, key -> new ArrayList<>())
                        .add(column.plain(partition, analyzedAt)));
      }
    }
    byTable.forEach(partitions()::setStatistics);
    return true;
  }

  @Rpc(
      name = {"update_table_column_statistics_req", "update_partition_column_statistics_req"},
      errors = {NO_SUCH_OBJECT, INVALID_OBJECT, META})
  SetResponse setByRequest(SetRequest request) {
    return new SetResponse(set(request));
  }

  @Rpc(
      name = "delete_table_column_statistics",
      errors = {NO_SUCH_OBJECT, META})
  boolean dropOfTable(String database, String name, @Nullable String column) {
    return dropOfPartition(database, name, HiveStatistics.TABLE, column);
  }

  @Rpc(
      name = "delete_partition_column_statistics",
      errors = {NO_SUCH_OBJECT, META})
  boolean dropOfPartition(String database, String name, String partition, @Nullable String column) {
    partitions()
        .dropStatistics(
            metastore.member(database, name).name(),
            partition,
            Stream.ofNullable(column).map(HiveNames::fold).toList());
    return true;
  }

  private Partitions partitions() {
    return metastore.tarn().partitions();
  }

  private static boolean keepsStatistics(ObjectInfo member) {
    return member instanceof TableInfo table && HiveProperties.isHive(table.definition());
  }
}
