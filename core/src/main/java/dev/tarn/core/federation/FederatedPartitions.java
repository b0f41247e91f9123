package dev.tarn.core.federation;

import dev.tarn.api.Name;
import dev.tarn.api.ObjectKind;
import dev.tarn.api.Page;
import dev.tarn.api.PageRequest;
import dev.tarn.api.error.UnsupportedException;
import dev.tarn.api.table.HiveStatistics;
import dev.tarn.api.table.PartitionDefinition;
import dev.tarn.api.table.PartitionFilter;
import dev.tarn.api.table.PartitionInfo;
import dev.tarn.api.table.Partitions;
import dev.tarn.api.table.TableDefinition;
import dev.tarn.core.hive.PartitionMatcher;
import dev.tarn.core.hive.PartitionNames;
import dev.tarn.core.hive.PartitionOrder;
import dev.tarn.core.hive.TableMapping;
import dev.tarn.core.source.Pages;
import dev.tarn.core.source.SourcePartitions;
import java.util.Comparator;
import java.util.List;
import java.util.Set;

/** The partitions of a source's tables. */
record FederatedPartitions(SourceCall call) implements Partitions {
  @Override
  public List<PartitionInfo> add(Name table, List<PartitionDefinition> partitions) {
    return of(table).add(call.fold(table), partitions, false);
  }

  @Override
  public List<PartitionInfo> addMissing(Name table, List<PartitionDefinition> partitions) {
    return of(table).add(call.fold(table), partitions, true);
  }

  @Override
  public List<String> discover(Name table) {
    throw onlyNative(table, "discovers partitions");
  }

  @Override
  public PartitionInfo load(Name table, String partition) {
    return find(table, List.of(partition)).stream()
        .findFirst()
        .orElseThrow(() -> PartitionNames.missing(table, partition));
  }

  @Override
  public List<PartitionInfo> find(Name table, List<String> partitions) {
    return of(table).find(call.fold(table), partitions).stream()
        .sorted(Comparator.comparing(PartitionInfo::name, PartitionOrder::compare))
        .toList();
  }

  @Override
  public Page<PartitionInfo> list(Name table, PartitionFilter filter, PageRequest page) {
    Page<String> names = names(table, filter, page);
    return new Page<>(find(table, names.items()), names.next());
  }

  /**
   * A metastore's own filters compare by the collation of its database, so names are tested here.
   */
  @Override
  public Page<String> names(Name table, PartitionFilter filter, PageRequest page) {
    PartitionMatcher matcher =
        new PartitionMatcher(table, TableMapping.keys(definition(table)), filter);
    return Pages.of(
        partitions().names(call.fold(table)).stream().filter(matcher::matches).toList(), page);
  }

  @Override
  public List<PartitionInfo> alter(Name table, List<PartitionDefinition> partitions) {
    throw onlyNative(table, "alters partitions");
  }

  @Override
  public PartitionInfo rename(Name table, String partition, PartitionDefinition renamed) {
    throw onlyNative(table, "renames partitions");
  }

  @Override
  public void drop(Name table, List<String> partitions, boolean keepFiles) {
    List<String> names = find(table, partitions).stream().map(PartitionInfo::name).toList();
    Set<String> found = Set.copyOf(names);
    // One that is spelled otherwise than the source spells it is not missing.
    partitions.stream().filter(each -> !found.contains(each)).forEach(each -> load(table, each));
    if (!names.isEmpty()) {
      partitions().drop(call.fold(table), names, keepFiles);
    }
  }

  @Override
  public List<HiveStatistics> statistics(Name table, List<String> partitions) {
    return of(table).statistics(call.fold(table), partitions);
  }

  @Override
  public void setStatistics(Name table, List<HiveStatistics> statistics) {
    throw onlyNative(table, "records statistics");
  }

  @Override
  public void dropStatistics(Name table, String partition, List<String> columns) {
    throw onlyNative(table, "records statistics");
  }

  private SourcePartitions of(Name table) {
    definition(table);
    return partitions();
  }

  private TableDefinition definition(Name table) {
    return new FederatedMembers<>(call, ObjectKind.TABLE, call.source().tables())
        .load(call.fold(table))
        .definition();
  }

  private SourcePartitions partitions() {
    return call.source().partitions().orElseThrow(() -> call.lacks("lists of partitions"));
  }

  private static UnsupportedException onlyNative(Name table, String what) {
    return new UnsupportedException(
        "%s is in a federated catalog, and Tarn %s only in native ones. Use an engine such as Spark."
            .formatted(table.display(), what));
  }
}
