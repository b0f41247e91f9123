package dev.tarn.client;

import dev.tarn.api.Name;
import dev.tarn.api.Page;
import dev.tarn.api.PageRequest;
import dev.tarn.api.table.PartitionDefinition;
import dev.tarn.api.table.PartitionInfo;
import dev.tarn.api.table.Partitions;
import dev.tarn.json.ModelJson;
import java.util.List;
import java.util.Map;

/** Partitions on a server, which addresses one by its table's name and one more part. */
record RemotePartitions(Resource<PartitionInfo> resource) implements Partitions {
  @Override
  public List<PartitionInfo> add(Name table, List<PartitionDefinition> partitions) {
    return ModelJson.readList(
        resource.run(table, "add", Map.of("partitions", partitions)).path("items"),
        PartitionInfo.class);
  }

  @Override
  public PartitionInfo load(Name table, String partition) {
    return resource.load(table.child(partition));
  }

  @Override
  public Page<PartitionInfo> list(Name table, PageRequest page) {
    return resource.list(table, page);
  }

  @Override
  public Page<String> names(Name table, PageRequest page) {
    return resource.names(table, page);
  }

  @Override
  public void drop(Name table, String partition) {
    resource.run(table.child(partition), "drop", Map.of());
  }
}
