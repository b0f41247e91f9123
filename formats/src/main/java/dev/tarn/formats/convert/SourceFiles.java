package dev.tarn.formats.convert;

import dev.tarn.api.Name;
import dev.tarn.api.error.UnsupportedException;
import dev.tarn.api.rows.Row;
import dev.tarn.api.spi.Commits;
import dev.tarn.api.spi.Document;
import dev.tarn.api.table.TableInfo;
import dev.tarn.api.type.Column;
import dev.tarn.core.format.Conversion;
import dev.tarn.core.hive.HiveProperties;
import dev.tarn.formats.hive.HiveTables;
import dev.tarn.formats.plain.ParquetTables;
import dev.tarn.formats.plain.PlainFile;
import dev.tarn.formats.table.FileStatistics;
import dev.tarn.formats.table.FileTable;
import dev.tarn.formats.table.Filter;
import dev.tarn.formats.table.Split;
import dev.tarn.formats.table.TableAccess;
import dev.tarn.formats.table.TableFile;
import dev.tarn.formats.table.TableVersion;
import dev.tarn.storage.Location;
import dev.tarn.storage.Storage;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.UUID;

/**
 * The files that are a Parquet table's rows at one moment, as Tarn's own reader finds them.
 *
 * @param partitions the positions of the columns whose values are those of folders or of Hive's
 *     partitions
 * @param files each with those values as its partition
 */
record SourceFiles(List<Column> columns, List<Integer> partitions, List<TableFile> files) {
  static SourceFiles of(Storage storage, Conversion conversion) throws IOException {
    TableInfo table = conversion.table();
    TableAccess access =
        new TableAccess(
            table, storage, new NoCommits(), conversion::user, () -> false, false, remark -> {});
    FileTable opened =
        HiveProperties.isHive(table.definition())
            ? new HiveTables().open(access, conversion.partitions(), new ParquetTables()::open)
            : new ParquetTables().open(access);
    TableVersion version = opened.version(null);
    List<Column> columns = version.columns();
    List<Split.Parquet> splits =
        version.splits(Filter.ALL).stream().map(SourceFiles::parquet).toList();
    List<String> names = columns.stream().map(Column::name).toList();
    List<Integer> partitions =
        splits.isEmpty()
            ? table.layout().partitionColumns().stream().map(names::indexOf).toList()
            : List.copyOf(splits.get(0).constants().keySet());
    Set<Location> seen = new HashSet<>();
    List<TableFile> files = new ArrayList<>();
    for (Split.Parquet split : splits) {
      Location file = split.file().location();
      if (!split.constants().keySet().equals(Set.copyOf(partitions))) {
        throw new UnsupportedException(
            "its files %s and %s lie below folders of different partition columns; move one"
                .formatted(splits.get(0).file().location().display(), file.display()));
      }
      if (!seen.add(file)) {
        throw new UnsupportedException(
            "its file %s is in two partitions; give each a folder of its own"
                .formatted(file.display()));
      }
      files.add(
          new TableFile(
              file,
              split.file().size(),
              Row.of(partitions.stream().map(split.constants()::get).toArray()),
              FileStatistics.UNKNOWN,
              null));
    }
    requireNoOthers(storage, access.location(), table, seen);
    return new SourceFiles(columns, partitions, files);
  }

  private static Split.Parquet parquet(Split split) {
    if (split instanceof Split.Parquet parquet) {
      return parquet;
    }
    throw new UnsupportedException(
        "its file %s is not Parquet; copy the rows with CREATE TABLE ... AS"
            .formatted(split.files().get(0).location().display()));
  }

  /** A Hive table's folder may hold files that are in none of its partitions. */
  private static void requireNoOthers(
      Storage storage, Location folder, TableInfo table, Set<Location> own) throws IOException {
    if (HiveProperties.isHive(table.definition()) && storage.exists(folder)) {
      for (PlainFile file : PlainFile.list(storage, folder, any -> true)) {
        if (!own.contains(file.path().location())) {
          throw new UnsupportedException(
              "the file %s is in its folder but in none of its partitions, and a vacuum would delete it; add its partition, or move it away"
                  .formatted(file.path().location().display()));
        }
      }
    }
  }

  private static final class NoCommits implements Commits {
    @Override
    public Document load(Name table) {
      throw none();
    }

    @Override
    public Document commit(Name table, String request) {
      throw none();
    }

    @Override
    public void report(Name table, UUID id) {
      throw none();
    }

    private static IllegalStateException none() {
      return new IllegalStateException("Plain files have no commits");
    }
  }
}
