package dev.tarn.providers.hive;

import dev.tarn.api.Name;
import dev.tarn.api.table.HiveStatistics;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.apache.hadoop.hive.metastore.api.ColumnStatisticsObj;
import org.apache.hadoop.hive.metastore.api.Date;
import org.apache.hadoop.hive.metastore.api.Decimal;
import org.apache.hadoop.hive.metastore.api.PartitionsStatsRequest;
import org.apache.hadoop.hive.metastore.api.TableStatsRequest;
import org.apache.hadoop.hive.metastore.api.ThriftHiveMetastore;
import org.apache.thrift.TBase;
import org.apache.thrift.TException;
import org.apache.thrift.TFieldIdEnum;

/** Reads the statistics that a metastore has of columns. */
final class StoredStatistics {
  private StoredStatistics() {}

  static List<HiveStatistics> read(
      ThriftHiveMetastore.Client client, Name table, List<String> columns, List<String> partitions)
      throws TException {
    String database = Metastore.database(table);
    Map<String, List<ColumnStatisticsObj>> found = new TreeMap<>();
    List<String> named =
        partitions.stream().filter(name -> !name.equals(HiveStatistics.TABLE)).toList();
    if (named.size() < partitions.size()) {
      found.put(
          HiveStatistics.TABLE,
          client
              .get_table_statistics_req(new TableStatsRequest(database, table.last(), columns))
              .getTableStats());
    }
    if (!named.isEmpty()) {
      found.putAll(
          client
              .get_partitions_statistics_req(
                  new PartitionsStatsRequest(database, table.last(), columns, named))
              .getPartStats());
    }
    List<HiveStatistics> all = new ArrayList<>();
    found.forEach(
        (partition, each) ->
            each.stream()
                // These classes are older than the statistics of timestamps.
                .filter(column -> column.getStatsData().isSet())
                .forEach(column -> all.add(describe(partition, column))));
    return all;
  }

  private static HiveStatistics describe(String partition, ColumnStatisticsObj column) {
    String member = column.getStatsData().getSetField().name();
    return new HiveStatistics(
        partition,
        column.getColName(),
        column.getColType(),
        HiveStatistics.Kind.valueOf(member.substring(0, member.indexOf('_'))),
        figures((TBase<?, ?>) column.getStatsData().getFieldValue()),
        null);
  }

  private static <F extends TFieldIdEnum> Map<String, String> figures(TBase<?, F> record) {
    Map<String, String> figures = new HashMap<>();
    // These records number their fields from 1, without gaps.
    for (int id = 1; record.fieldForId(id) != null; id++) {
      F field = record.fieldForId(id);
      // The old classes take bit vectors for text, which spoils them.
      if (record.isSet(field) && !field.getFieldName().equals("bitVectors")) {
        figures.put(field.getFieldName(), text(record.getFieldValue(field)));
      }
    }
    return figures;
  }

  private static String text(Object value) {
    if (value instanceof Decimal decimal) {
      return new BigDecimal(new BigInteger(decimal.getUnscaled()), decimal.getScale()).toString();
    }
    return value instanceof Date date ? Long.toString(date.getDaysSinceEpoch()) : value.toString();
  }
}
