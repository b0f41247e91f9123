package dev.tarn.core.migration;

import static java.util.Objects.requireNonNull;

import dev.tarn.api.Name;
import dev.tarn.api.Page;
import dev.tarn.api.PageRequest;
import dev.tarn.api.table.PartitionDefinition;
import dev.tarn.api.table.PartitionInfo;
import dev.tarn.api.table.Partitions;
import dev.tarn.core.store.body.ImportBody;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/**
 * Makes a table's partitions those of its source, unless they have been changed in Tarn. Of each
 * partition only its name and a digest are held.
 */
record PartitionImport(Partitions partitions, boolean dryRun, List<String> remarks) {

  private static final int BATCH = 500;
  private static final UUID NOTHING = new UUID(0, 0);

  /**
   * Returns the table's record as it is afterwards.
   *
   * @param keep stores a record
   */
  ImportBody bring(
      Name table,
      ImportBody record,
      Supplier<Stream<PartitionInfo>> offered,
      UnaryOperator<ImportBody> keep) {
    ImportBody.Digests before = record.partitions();
    if (before != null && sum(offered.get()).equals(before.offered())) {
      return record;
    }
    Map<String, UUID> present = new HashMap<>();
    listed(table).forEach(each -> present.put(each.name(), Records.digest(each)));
    if (before != null
        && !present.values().stream()
            .reduce(NOTHING, PartitionImport::add)
            .equals(before.written())) {
      remarks.add(
          "Its partitions have changed both at the source and in Tarn, and stay as Tarn has them.");
      return record;
    }
    if (before != null) {
      // Until the end, what is here is neither what was nor what will be.
      var unused = keep.apply(record.withPartitions(null));
    }
    AtomicReference<UUID> sum = new AtomicReference<>(NOTHING);
    List<PartitionDefinition> added = new ArrayList<>();
    List<PartitionDefinition> altered = new ArrayList<>();
    offered
        .get()
        .forEach(
            partition -> {
              UUID digest = Records.digest(partition);
              sum.accumulateAndGet(digest, PartitionImport::add);
              UUID here = present.remove(partition.name());
              if (!dryRun && !digest.equals(here)) {
                (here == null ? added : altered).add(partition.definition());
              }
              if (added.size() + altered.size() == BATCH) {
                flush(table, added, altered);
              }
            });
    flush(table, added, altered);
    if (!present.isEmpty()) {
      dropRest(table, present.keySet(), before != null);
    }
    return keep.apply(
        record.withPartitions(
            new ImportBody.Digests(
                requireNonNull(sum.get()), dryRun ? NOTHING : sum(listed(table)))));
  }

  /** After a run that was cut short, a partition that the source lacks may be Tarn's own. */
  private void dropRest(Name table, Set<String> rest, boolean wereImported) {
    if (wereImported && !dryRun) {
      partitions.drop(table, List.copyOf(rest), true);
    }
    remarks.add(
        "The source lacks %s of its partitions, such as %s. %s"
            .formatted(
                rest.size(),
                Collections.min(rest),
                wereImported
                    ? "They are dropped in Tarn too, without their files."
                    : "They stay."));
  }

  private void flush(
      Name table, List<PartitionDefinition> added, List<PartitionDefinition> altered) {
    if (!added.isEmpty()) {
      partitions.add(table, List.copyOf(added));
    }
    if (!altered.isEmpty()) {
      partitions.alter(table, List.copyOf(altered));
    }
    added.clear();
    altered.clear();
  }

  private Stream<PartitionInfo> listed(Name table) {
    return Page.stream(page -> partitions.list(table, page), new PageRequest(null, BATCH));
  }

  /** A digest that does not depend on the order. */
  private static UUID sum(Stream<PartitionInfo> all) {
    return all.map(Records::digest).reduce(NOTHING, PartitionImport::add);
  }

  private static UUID add(UUID one, UUID other) {
    return new UUID(
        one.getMostSignificantBits() + other.getMostSignificantBits(),
        one.getLeastSignificantBits() + other.getLeastSignificantBits());
  }
}
