package dev.tarn.formats.paimon;

import dev.tarn.api.error.UnsupportedException;
import dev.tarn.formats.table.Filter;
import dev.tarn.formats.table.Removal;
import java.util.List;
import java.util.Optional;
import org.apache.paimon.CoreOptions;
import org.apache.paimon.schema.TableSchema;

/** The options that decide how rows are taken out of a table, and whether they can be. */
final class RemovalRules {
  private RemovalRules() {}

  /**
   * The removal in a form that the table's streaming readers follow. They pass over a snapshot that
   * takes files out, unless an option says otherwise.
   */
  static Removal streamable(TableFolder folder, TableSchema schema, Removal removal) {
    CoreOptions options = CoreOptions.fromMap(schema.options());
    boolean keyed = !schema.primaryKeys().isEmpty();
    if (removal.isEmpty()
        || (keyed && removal instanceof Removal.Files)
        || (keyed ? options.streamingReadOverwrite() : options.streamingReadAppendOverwrite())) {
      return removal;
    }
    List<String> consumers = folder.consumers().listAllIds();
    if (consumers.isEmpty() && options.changelogProducer() == CoreOptions.ChangelogProducer.NONE) {
      return removal;
    }
    if (keyed) {
      PaimonVersion latest = PaimonVersion.latest(folder);
      return new Removal.Files(latest, latest.files(Filter.ALL), Filter.ALL);
    }
    throw new UnsupportedException(
        "its streaming readers (%s) would pass over a commit that replaces rows; set its option %s to true, and they get every row that such a commit writes"
            .formatted(
                String.join(", ", consumers), CoreOptions.STREAMING_READ_APPEND_OVERWRITE.key()));
  }

  /** Refuses a table in which the change would not read as it was meant. */
  static void require(TableSchema schema, Removal.Files removal) {
    CoreOptions options = CoreOptions.fromMap(schema.options());
    Optional<String> assembling = PaimonVersion.assembling(schema);
    refuse(
        assembling.isPresent(),
        assembling.orElse(""),
        "its rows are put together from several files or branches");
    refuse(
        options.batchScanSkipLevel0() && options.writeOnly() && !schema.primaryKeys().isEmpty(),
        "write-only",
        "a change would not show until it is compacted");
    if (removal.isEmpty()) {
      return;
    }

    if (schema.primaryKeys().isEmpty()) {
      refuse(
          options.deletionVectorsEnabled() && options.bucket() > 0,
          "deletion-vectors.enabled with buckets but no key",
          "its files cannot simply be replaced");
      return;
    }
    refuse(
        options.mergeEngine() != CoreOptions.MergeEngine.DEDUPLICATE,
        "merge-engine = " + options.mergeEngine(),
        "a new row does not replace the one that has its key");
    refuse(options.ignoreDelete(), "ignore-delete", "it drops deletes");
    refuse(
        options.rowkindField().isPresent(),
        "rowkind.field",
        "a column says which rows are deletes");
  }

  private static void refuse(boolean applies, String option, String effect) {
    if (applies) {
      throw new UnsupportedException(
          "it has the option %s, so %s; append to it, or change its rows with Flink or Spark"
              .formatted(option, effect));
    }
  }
}
