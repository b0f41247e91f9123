package dev.tarn.core.tables;

import static java.util.Objects.requireNonNullElse;

import dev.tarn.api.Name;
import dev.tarn.api.ObjectKind;
import dev.tarn.api.Page;
import dev.tarn.api.PageRequest;
import dev.tarn.api.table.HiveStatistics;
import dev.tarn.api.table.PartitionDefinition;
import dev.tarn.api.table.PartitionFilter;
import dev.tarn.api.table.PartitionInfo;
import dev.tarn.api.table.Partitions;
import dev.tarn.core.files.Folders;
import dev.tarn.core.hive.PartitionMatcher;
import dev.tarn.core.hive.PartitionNames;
import dev.tarn.core.hive.PartitionOrder;
import dev.tarn.core.objects.Tree;
import dev.tarn.core.objects.Workspace;
import dev.tarn.core.store.PartitionReader;
import dev.tarn.core.store.StoredPartition;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Stream;

/** The partitions of the tables that Tarn's store holds. */
public record NativePartitions(Workspace workspace, Folders folders, TableWriter writer)
    implements Partitions {
  @Override
  public List<PartitionInfo> add(Name table, List<PartitionDefinition> partitions) {
    return describing(table, changes -> changes.add(partitions, false));
  }

  @Override
  public List<PartitionInfo> addMissing(Name table, List<PartitionDefinition> partitions) {
    return describing(table, changes -> changes.add(partitions, true));
  }

  @Override
  public List<String> discover(Name table) {
    return changing(table, PartitionChanges::discover).stream().map(StoredPartition::name).toList();
  }

  @Override
  public PartitionInfo load(Name table, String partition) {
    return find(table, List.of(partition)).stream()
        .findFirst()
        .orElseThrow(() -> PartitionNames.missing(table, partition));
  }

  @Override
  public List<PartitionInfo> find(Name name, List<String> partitions) {
    PartitionedTable table = PartitionedTable.readable(workspace.tree(), name);
    return describe(
        table,
        partitions.stream()
            .flatMap(each -> table.canonical(each).stream())
            .distinct()
            .sorted(PartitionOrder::compare)
            .toList());
  }

  @Override
  public Page<PartitionInfo> list(Name name, PartitionFilter filter, PageRequest page) {
    PartitionedTable table = PartitionedTable.readable(workspace.tree(), name);
    Page<String> names = names(table, filter, page);
    return new Page<>(describe(table, names.items()), names.next());
  }

  @Override
  public Page<String> names(Name table, PartitionFilter filter, PageRequest page) {
    return names(PartitionedTable.readable(workspace.tree(), table), filter, page);
  }

  @Override
  public List<PartitionInfo> alter(Name table, List<PartitionDefinition> partitions) {
    return describing(table, changes -> changes.alter(partitions));
  }

  @Override
  public PartitionInfo rename(Name table, String partition, PartitionDefinition renamed) {
    return describing(table, changes -> List.of(changes.rename(partition, renamed))).get(0);
  }

  @Override
  public void drop(Name table, List<String> partitions, boolean keepFiles) {
    change(table, changes -> changes.drop(partitions, keepFiles));
  }

  @Override
  public List<HiveStatistics> statistics(Name name, List<String> partitions) {
    PartitionedTable table = new PartitionedTable(workspace.tree().member(ObjectKind.TABLE, name));
    List<String> names =
        partitions.stream()
            .flatMap(
                each ->
                    each.equals(HiveStatistics.TABLE)
                        ? Stream.of(each)
                        : table.canonical(each).stream())
            .distinct()
            .toList();
    return !table.isHive()
        ? List.of()
        : workspace.store().partitions().statistics(table.id(), names).stream()
            .sorted(
                Comparator.comparing(HiveStatistics::partition, PartitionOrder::compare)
                    .thenComparing(HiveStatistics::column))
            .toList();
  }

  @Override
  public void setStatistics(Name table, List<HiveStatistics> statistics) {
    change(table, changes -> changes.setStatistics(statistics));
  }

  @Override
  public void dropStatistics(Name table, String partition, List<String> columns) {
    change(table, changes -> changes.dropStatistics(partition, columns));
  }

  /** An index narrows the first value. The rest is tested on names, so no other body is read. */
  private Page<String> names(PartitionedTable table, PartitionFilter filter, PageRequest page) {
    PartitionReader store = workspace.store().partitions();
    String after = requireNonNullElse(page.after(), "");
    if (table.isHive() && filter.equals(PartitionFilter.ALL)) {
      return Tree.cut(store.names(table.id(), after, page.size() + 1), page, name -> name);
    }
    PartitionMatcher matcher = new PartitionMatcher(table.node().name(), table.keys(), filter);
    Stream<String> candidates =
        table.isHive()
            ? matcher.ranges().stream()
                .flatMap(range -> store.namesBetween(table.id(), range.from(), range.to()).stream())
            : foldersOf(table).discover().stream().map(StoredPartition::name);
    return Tree.cut(
        candidates
            .filter(name -> PartitionOrder.compare(name, after) > 0 && matcher.matches(name))
            .sorted(PartitionOrder::compare)
            .limit(page.size() + 1L)
            .toList(),
        page,
        name -> name);
  }

  private List<PartitionInfo> describe(PartitionedTable table, List<String> names) {
    Set<String> wanted = new HashSet<>(names);
    Stream<StoredPartition> found =
        table.isHive()
            ? workspace.store().partitions().find(table.id(), names).stream()
            : foldersOf(table).discover().stream().filter(each -> wanted.contains(each.name()));
    return found.map(table::describe).toList();
  }

  private List<PartitionInfo> describing(
      Name table, Function<PartitionChanges, List<StoredPartition>> work) {
    return changing(
        table, changes -> work.apply(changes).stream().map(changes.table()::describe).toList());
  }

  private void change(Name table, Consumer<PartitionChanges> work) {
    changing(
        table,
        changes -> {
          work.accept(changes);
          return table;
        });
  }

  private <T> T changing(Name name, Function<PartitionChanges, T> work) {
    Tree tree = workspace.tree();
    return writer
        .locks()
        .holding(
            List.of(tree.slotOf(ObjectKind.TABLE, name)),
            () -> {
              PartitionedTable table = PartitionedTable.hive(tree, name);
              writer.ownership().requireNotBorrowed(table.body());
              return work.apply(new PartitionChanges(workspace, table, foldersOf(table), writer));
            });
  }

  private PartitionFolders foldersOf(PartitionedTable table) {
    return new PartitionFolders(table, folders.storage(), workspace.store().partitions());
  }
}
