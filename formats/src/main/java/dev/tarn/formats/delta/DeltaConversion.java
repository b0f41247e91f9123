package dev.tarn.formats.delta;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tarn.api.error.ConflictException;
import dev.tarn.api.error.TarnException;
import dev.tarn.api.error.UnsupportedException;
import dev.tarn.api.table.TableDefinition;
import dev.tarn.api.type.Column;
import dev.tarn.core.format.Draft;
import dev.tarn.core.format.TableState;
import dev.tarn.formats.delta.kernel.CommitDescription;
import dev.tarn.formats.delta.kernel.LiveFile;
import dev.tarn.formats.table.Failures;
import dev.tarn.formats.table.FileStatistics;
import dev.tarn.formats.table.TableFile;
import dev.tarn.storage.Location;
import dev.tarn.storage.Storage;
import java.io.IOException;
import java.net.URLEncoder;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.parquet.hadoop.metadata.ParquetMetadata;
import org.jspecify.annotations.Nullable;

/**
 * Version 0 of a log over Parquet files that are there already. Threads may describe files side by
 * side.
 */
public final class DeltaConversion {
  private final LogFolder folder;
  private final TableDefinition definition;
  private final Commit commit;
  private final WritePlan plan;

  /** Refuses a definition that a log without column mapping cannot hold. Nothing is written yet. */
  public DeltaConversion(Storage storage, TableDefinition definition, Location location) {
    SchemaWriter.nameThatNeedsMapping(definition.columns())
        .ifPresent(
            name -> {
              throw new UnsupportedException(
                  "the name of its column %s needs Delta's column mapping, which its files are not written for; convert it to ICEBERG"
                      .formatted(name));
            });
    if (definition.properties().keySet().stream().anyMatch(ColumnMapping.MODE::equalsIgnoreCase)) {
      throw new UnsupportedException(
          "its files are not written for column mapping; remove the property "
              + ColumnMapping.MODE);
    }
    this.folder = new LogFolder(storage, location);
    this.definition = definition;
    this.commit =
        NewLog.prepare(new DeltaLog(folder), definition).orElseThrow(DeltaConversion::overtaken);
    this.plan = commit.plan();
  }

  /**
   * What the log is to say of a file, whose partition has the values of the partition columns in
   * their order.
   */
  public LiveFile describe(TableFile file, Instant modified, ParquetMetadata footer) {
    if (!folder.table().contains(file.location())) {
      throw new UnsupportedException(
          "its file %s lies outside its folder, where delta-rs would not find it; move the partition, or convert the table to ICEBERG"
              .formatted(file.location().display()));
    }
    List<Column> partitions = plan.partitioning().partitions(plan.columns());
    Map<String, @Nullable String> values = new LinkedHashMap<>();
    for (int i = 0; i < partitions.size(); i++) {
      values.put(
          partitions.get(i).name(),
          PartitionValues.format(partitions.get(i), file.partition().get(i)));
    }
    List<Column> data = plan.partitioning().data(plan.columns());
    String path =
        file.location()
            .key()
            .substring(folder.table().key().length(), file.location().key().length() - 1);
    return new LiveFile(
        URLEncoder.encode(path, UTF_8).replace("+", "%20").replace("%2F", "/").replace("%3D", "="),
        file.size(),
        modified.toEpochMilli(),
        values,
        null,
        LoggedStatistics.spell(FileStatistics.of(footer, data), data, plan.indexedColumns()),
        null);
  }

  /** The log, which is the commit point. {@code lastCheck} runs just before it is written. */
  public Draft draft(List<LiveFile> files, String user, Runnable lastCheck) {
    return new Draft() {
      @Override
      public TableState state() {
        return new TableState(definition, LogMarks.awaitingLog().marks());
      }

      @Override
      public boolean commitsItself() {
        return true;
      }

      @Override
      public TableState write() {
        lastCheck.run();
        Failures.explain(
            "start a Delta log in " + folder.table().display(), () -> commit(files, user));
        try {
          return new DeltaFormat(folder.storage()).refresh(state(), folder.table()).orElse(state());
        } catch (TarnException e) {
          // The log stands, and the next load reads it.
          return state();
        }
      }
    };
  }

  private long commit(List<LiveFile> files, String user) throws IOException {
    List<Location> folders = folder.storage().createFolders(folder.location());
    try {
      commit.describeAs(
          new CommitDescription(
              "CONVERT", user, Map.of("numFiles", Integer.toString(files.size())), Map.of()));
      return commit.attempt(files, List.of()).orElseThrow(DeltaConversion::overtaken);
    } finally {
      folder.storage().removeIfEmpty(folders);
    }
  }

  private static ConflictException overtaken() {
    return new ConflictException(
        "another writer has started a Delta log in its folder; drop the table, and register that folder");
  }
}
