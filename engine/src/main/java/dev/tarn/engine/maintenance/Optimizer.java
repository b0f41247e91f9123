package dev.tarn.engine.maintenance;

import static java.util.stream.Collectors.joining;

import dev.tarn.api.error.ConflictException;
import dev.tarn.api.error.InvalidArgumentException;
import dev.tarn.api.error.UnsupportedException;
import dev.tarn.api.maintenance.MaintenanceReport;
import dev.tarn.api.maintenance.MaintenanceReport.Outcome;
import dev.tarn.api.maintenance.Optimize;
import dev.tarn.api.storage.AccessMode;
import dev.tarn.api.table.Layout;
import dev.tarn.api.table.TableInfo;
import dev.tarn.api.type.Column;
import dev.tarn.api.type.Type;
import dev.tarn.engine.maintenance.CompactionPlan.Thresholds;
import dev.tarn.formats.parquet.FieldMatch;
import dev.tarn.formats.rows.Compactor;
import dev.tarn.formats.rows.StoredTable;
import dev.tarn.formats.rows.Tables;
import dev.tarn.formats.table.Compaction;
import dev.tarn.formats.table.FileGroup;
import dev.tarn.formats.table.Filter;
import dev.tarn.formats.table.MergedFiles;
import dev.tarn.formats.table.TableFile;
import dev.tarn.formats.table.TableVersion;
import dev.tarn.storage.Location;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.OptionalLong;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Does what {@link Optimize} asks. */
record Optimizer(Workplace workplace) {
  /**
   * Merged files may turn out small again, and a commit may give way to another writer. So the
   * table is planned anew, until nothing is left or this often.
   */
  private static final int MAX_ROUNDS = 3;

  MaintenanceReport run(TableInfo table, Optimize task) {
    StoredTable stored;
    Round first;
    try {
      stored = Tables.open(workplace.tarn(), table, workplace.observer()::remark);
      first = plan(table, stored, task, !task.sortBy().isEmpty());
    } catch (UnsupportedException e) {
      return MaintenanceReport.skipped(String.valueOf(e.getMessage()));
    }
    if (task.where() != null && first.filter().equals(Filter.ALL)) {
      workplace
          .observer()
          .remark(
              "The condition rules out no file. Only comparisons of columns with values of their types can.");
    }
    return task.dryRun() ? forecast(first, task) : optimize(table, stored, task, first);
  }

  /** A version of the table, and what is to be done to it. */
  private record Round(
      Compactor compactor, Filter filter, CompactionPlan plan, List<Layout.SortOrder> order) {
    boolean isMetadataDue(Optimize task, boolean afterMerging) {
      Compaction table = compactor.compaction();
      return compactor.explain(
          () ->
              table.surplusMetadata() >= thresholds(task).surplusMetadata()
                  || ((afterMerging || !task.onlyIfDue()) && table.remembersRemovals()));
    }
  }

  /** If it {@code sortsAll}, no file is too large to be written anew. */
  private Round plan(TableInfo table, StoredTable stored, Optimize task, boolean sortsAll) {
    Compactor compactor = stored.compactor(task.dryRun() ? AccessMode.READ : AccessMode.READ_WRITE);
    Compaction compaction = compactor.compaction();
    Filter filter = filter(table, compaction, task.where());
    Predicate<TableFile> chosen = chosen(compactor, filter);
    return compactor.explain(
        () -> {
          List<FileGroup> groups = compaction.groups();
          long target = compaction.targetBytes();
          return new Round(
              compactor,
              filter,
              sortsAll
                  ? CompactionPlan.toSort(groups, target, chosen)
                  : CompactionPlan.of(groups, target, thresholds(task), chosen),
              task.sortBy().isEmpty() ? compaction.order() : order(task.sortBy(), compaction));
        });
  }

  private Filter filter(TableInfo table, Compaction compaction, @Nullable String where) {
    return where == null
        ? Filter.ALL
        : FileCondition.parse(workplace, table.name(), compaction.base().columns(), where);
  }

  private static Predicate<TableFile> chosen(Compactor compactor, Filter filter) {
    if (filter.equals(Filter.ALL)) {
      return file -> true;
    }
    TableVersion base = compactor.compaction().base();
    Set<Location> matching =
        compactor.explain(() -> base.files(filter)).stream()
            .map(TableFile::location)
            .collect(Collectors.toSet());
    return file -> matching.contains(file.location());
  }

  private static List<Layout.SortOrder> order(List<String> names, Compaction compaction) {
    if (!compaction.canSort()) {
      throw new UnsupportedException(
          "only its format's own writer can write its files, and that chooses the order of the rows; name no columns to sort by");
    }
    List<Column> columns = compaction.base().columns();
    List<Layout.SortOrder> order = new ArrayList<>();
    for (String name : names) {
      Column column = column(name, columns);
      Type type = column.type();
      if (type instanceof Type.Struct
          || type instanceof Type.ArrayOf
          || type instanceof Type.MapOf) {
        throw new InvalidArgumentException(
            "its column %s is of the type %s, which has no order; sort by a column of single values"
                .formatted(column.quotedName(), type));
      }
      order.add(MergedFiles.ascending(List.of(column.name())));
    }
    return order;
  }

  private static Column column(String name, List<Column> columns) {
    int position = FieldMatch.BY_NAME.find(Column.of(name, Type.NULL), columns);
    if (position < 0) {
      throw new InvalidArgumentException(
          "it has no column '%s' to sort by; it has %s"
              .formatted(name, columns.stream().map(Column::quotedName).collect(joining(", "))));
    }
    return columns.get(position);
  }

  private static Thresholds thresholds(Optimize task) {
    return task.onlyIfDue() ? Thresholds.WHEN_DUE : Thresholds.THOROUGH;
  }

  private static MaintenanceReport forecast(Round round, Optimize task) {
    CompactionPlan plan = round.plan();
    List<String> notes = new ArrayList<>();
    if (!plan.bins().isEmpty()) {
      notes.add("It would rewrite %s.".formatted(files(plan.rewritten().files())));
    }
    if (!plan.bins().isEmpty() || round.isMetadataDue(task, false)) {
      notes.add("It would compact the metadata.");
    }
    return new MaintenanceReport(
        notes.isEmpty() ? Outcome.NOTHING_TO_DO : Outcome.PLANNED,
        plan.current(),
        plan.expected(),
        null,
        notes);
  }

  private MaintenanceReport optimize(
      TableInfo table, StoredTable stored, Optimize task, Round first) {
    boolean unsorted = !task.sortBy().isEmpty();
    Round round = first;
    Merger merger = new Merger(workplace);
    for (int made = 0; made < MAX_ROUNDS && !round.plan().bins().isEmpty(); made++) {
      merger.run(round.compactor(), round.plan().bins(), round.order());
      // What has been sorted once is not sorted again, unless a part of it has given way.
      unsorted &= merger.conflict() != null;
      round = plan(table, stored, task, unsorted);
    }
    ConflictException conflict = round.plan().bins().isEmpty() ? null : merger.conflict();
    Long version = merger.version();
    if (conflict != null && version == null) {
      throw conflict;
    }
    List<String> notes = new ArrayList<>();
    if (version != null) {
      notes.add("It rewrote %s.".formatted(files(merger.rewrittenFiles())));
    }
    if (conflict != null) {
      notes.add("It left some files alone, which other writers kept changing.");
    }
    if (round.isMetadataDue(task, version != null)) {
      OptionalLong made = round.compactor().compactMetadata();
      version = made.isPresent() ? Long.valueOf(made.getAsLong()) : version;
      notes.add("It compacted the metadata.");
    }
    return new MaintenanceReport(
        notes.isEmpty() ? Outcome.NOTHING_TO_DO : Outcome.DONE,
        first.plan().current(),
        round.plan().current(),
        version,
        notes);
  }

  private static String files(long count) {
    return count == 1 ? "1 data file" : String.format(Locale.ROOT, "%,d data files", count);
  }
}
