package dev.tarn.client;

import com.fasterxml.jackson.databind.JsonNode;
import dev.tarn.api.Name;
import dev.tarn.api.Page;
import dev.tarn.api.PageRequest;
import dev.tarn.api.table.HiveStatistics;
import dev.tarn.api.table.PartitionDefinition;
import dev.tarn.api.table.PartitionFilter;
import dev.tarn.api.table.PartitionInfo;
import dev.tarn.api.table.Partitions;
import dev.tarn.json.ModelJson;
import java.util.List;
import java.util.Map;

/** Partitions on a server, which addresses one by its table's name and one more part. */
record RemotePartitions(Resource<PartitionInfo> resource) implements Partitions {
  @Override
  public List<PartitionInfo> add(Name table, List<PartitionDefinition> partitions) {
    return items(table, "add", partitions, PartitionInfo.class);
  }

  @Override
  public List<PartitionInfo> addMissing(Name table, List<PartitionDefinition> partitions) {
    return items(table, "add-missing", partitions, PartitionInfo.class);
  }

  @Override
  public List<String> discover(Name table) {
    return items(table, "discover", List.of(), String.class);
  }

  @Override
  public PartitionInfo load(Name table, String partition) {
    return resource.load(table.child(partition));
  }

  @Override
  public List<PartitionInfo> find(Name table, List<String> partitions) {
    return items(table, "find", partitions, PartitionInfo.class);
  }

  @Override
  public Page<PartitionInfo> list(Name table, PartitionFilter filter, PageRequest page) {
    return matching(table, "match", filter, page, PartitionInfo.class);
  }

  @Override
  public Page<String> names(Name table, PartitionFilter filter, PageRequest page) {
    return matching(table, "match-names", filter, page, String.class);
  }

  @Override
  public List<PartitionInfo> alter(Name table, List<PartitionDefinition> partitions) {
    return items(table, "alter", partitions, PartitionInfo.class);
  }

  @Override
  public PartitionInfo rename(Name table, String partition, PartitionDefinition renamed) {
    return resource.change(table.child(partition), "rename", renamed);
  }

  @Override
  public void drop(Name table, List<String> partitions, boolean keepFiles) {
    resource.run(table, "drop-all", Map.of("partitions", partitions, "keepFiles", keepFiles));
  }

  @Override
  public List<HiveStatistics> statistics(Name table, List<String> partitions) {
    return items(table, "statistics", partitions, HiveStatistics.class);
  }

  @Override
  public void setStatistics(Name table, List<HiveStatistics> statistics) {
    resource.run(table, "set-statistics", Map.of("statistics", statistics));
  }

  @Override
  public void dropStatistics(Name table, String partition, List<String> columns) {
    resource.run(table, "drop-statistics", Map.of("partition", partition, "columns", columns));
  }

  private <T> List<T> items(Name table, String action, List<?> partitions, Class<T> type) {
    return ModelJson.readList(
        resource.run(table, action, Map.of("partitions", partitions)).path("items"), type);
  }

  private <T> Page<T> matching(
      Name table, String action, PartitionFilter filter, PageRequest page, Class<T> type) {
    JsonNode json = resource.run(table, action, Map.of("filter", filter, "page", page));
    return new Page<>(ModelJson.readList(json.path("items"), type), json.path("next").textValue());
  }
}
