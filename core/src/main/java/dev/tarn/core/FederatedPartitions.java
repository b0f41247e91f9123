package dev.tarn.core;

import dev.tarn.api.Name;
import dev.tarn.api.ObjectKind;
import dev.tarn.api.Page;
import dev.tarn.api.PageRequest;
import dev.tarn.api.error.InvalidArgumentException;
import dev.tarn.api.error.NotFoundException;
import dev.tarn.api.table.PartitionDefinition;
import dev.tarn.api.table.PartitionInfo;
import dev.tarn.api.table.Partitions;
import dev.tarn.core.source.Pages;
import dev.tarn.core.source.SourcePartitions;
import java.util.Comparator;
import java.util.List;

/** The partitions of a source's tables. */
record FederatedPartitions(Visit visit) implements Partitions {
  @Override
  public List<PartitionInfo> add(Name table, List<PartitionDefinition> partitions) {
    if (partitions.isEmpty()) {
      throw new InvalidArgumentException(
          "Give at least one partition to add to " + table.display() + ".");
    }
    partitions.forEach(partition -> Limits.check(null, partition.properties()));
    return of(table).add(visit.fold(table), partitions);
  }

  @Override
  public PartitionInfo load(Name table, String partition) {
    return of(table).find(visit.fold(table), List.of(partition)).stream()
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
        of(table).find(visit.fold(table), names.items()).stream()
            .sorted(Comparator.comparing(PartitionInfo::name, PageRequest.ORDER))
            .toList(),
        names.next());
  }

  @Override
  public Page<String> names(Name table, PageRequest page) {
    return Pages.of(of(table).names(visit.fold(table)), page);
  }

  @Override
  public void drop(Name table, String partition) {
    of(table).drop(visit.fold(table), load(table, partition).name());
  }

  private SourcePartitions of(Name table) {
    new FederatedMembers<>(visit, ObjectKind.TABLE, visit.source().tables())
        .existing(visit.fold(table));
    return visit.source().partitions().orElseThrow(() -> visit.lacks("lists of partitions"));
  }
}
