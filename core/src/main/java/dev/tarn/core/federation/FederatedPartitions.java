package dev.tarn.core.federation;

import dev.tarn.api.Name;
import dev.tarn.api.ObjectKind;
import dev.tarn.api.Page;
import dev.tarn.api.PageRequest;
import dev.tarn.api.error.InvalidArgumentException;
import dev.tarn.api.error.NotFoundException;
import dev.tarn.api.table.PartitionDefinition;
import dev.tarn.api.table.PartitionInfo;
import dev.tarn.api.table.Partitions;
import dev.tarn.core.definitions.Limits;
import dev.tarn.core.source.Pages;
import dev.tarn.core.source.SourcePartitions;
import java.util.Comparator;
import java.util.List;

/** The partitions of a source's tables. */
record FederatedPartitions(SourceCall call) implements Partitions {
  @Override
  public List<PartitionInfo> add(Name table, List<PartitionDefinition> partitions) {
    if (partitions.isEmpty()) {
      throw new InvalidArgumentException(
          "Give at least one partition to add to " + table.display() + ".");
    }
    partitions.forEach(partition -> Limits.check(null, partition.properties()));
    return of(table).add(call.fold(table), partitions);
  }

  @Override
  public PartitionInfo load(Name table, String partition) {
    return of(table).find(call.fold(table), List.of(partition)).stream()
        .findFirst()
        .orElseThrow(
            () ->
                new NotFoundException(
                    ObjectKind.PARTITION,
                    null,
                    "Table %s has no partition '%s'.".formatted(table.display(), partition)));
  }

  @Override
  public Page<PartitionInfo> list(Name table, PageRequest page) {
    Page<String> names = names(table, page);
    return new Page<>(
        of(table).find(call.fold(table), names.items()).stream()
            .sorted(Comparator.comparing(PartitionInfo::name, PageRequest.ORDER))
            .toList(),
        names.next());
  }

  @Override
  public Page<String> names(Name table, PageRequest page) {
    return Pages.of(of(table).names(call.fold(table)), page);
  }

  @Override
  public void drop(Name table, String partition) {
    of(table).drop(call.fold(table), load(table, partition).name());
  }

  SourcePartitions of(Name table) {
    new FederatedMembers<>(call, ObjectKind.TABLE, call.source().tables())
        .existing(call.fold(table));
    return call.source().partitions().orElseThrow(() -> call.lacks("lists of partitions"));
  }
}
