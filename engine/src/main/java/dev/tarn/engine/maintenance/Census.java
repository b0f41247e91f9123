package dev.tarn.engine.maintenance;

import dev.tarn.api.maintenance.FileTotals;
import dev.tarn.api.maintenance.TableHealth.SizeRange;
import dev.tarn.api.rows.RowReader;
import dev.tarn.api.rows.Selection;
import dev.tarn.engine.progress.Progress;
import dev.tarn.formats.parquet.Footers;
import dev.tarn.formats.parquet.ParquetFile;
import dev.tarn.formats.rows.Scan;
import dev.tarn.formats.rows.StoredTable;
import dev.tarn.formats.table.Failures;
import dev.tarn.formats.table.Filter;
import dev.tarn.formats.table.Split;
import dev.tarn.formats.table.TableFile;
import dev.tarn.formats.table.TableVersion;
import dev.tarn.storage.Location;
import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import org.apache.parquet.hadoop.metadata.BlockMetaData;

/** A count of one version's rows and files. Rows are read only where no metadata can tell. */
record Census(long rows, long deletedRows, FileTotals data, List<SizeRange> sizes) {
  private static final List<Long> RANGES =
      List.of(0L, 1L << 20, 8L << 20, 32L << 20, 128L << 20, 512L << 20);

  static Census of(StoredTable table, TableVersion version, Progress progress) {
    Selection first = Selection.ALL.withColumns(List.of(version.columns().get(0).name()));
    Scan scan = table.scan(version, first, Filter.ALL);
    return Failures.explain(scan.attempt(), () -> of(scan, version.files(Filter.ALL), progress));
  }

  private static Census of(Scan scan, List<TableFile> files, Progress progress) throws IOException {
    Map<Location, Long> counts = new HashMap<>();
    for (TableFile file : files) {
      if (file.statistics().rows() != null) {
        counts.put(file.location(), file.statistics().rows());
      }
    }
    long rows = 0;
    long deleted = 0;
    for (int i = 0; i < scan.splits().size(); i++) {
      double share = (double) i / scan.splits().size();
      progress.advance(0, share);
      Split split = scan.splits().get(i);
      long stored =
          split.files().stream().mapToLong(file -> counts.getOrDefault(file.location(), 0L)).sum();
      long live;
      if (split instanceof Split.Parquet parquet) {
        TableFile file = parquet.file();
        stored = counts.containsKey(file.location()) ? stored : inFooter(scan, file);
        live = stored - (file.deletes() == null ? 0 : file.deletes().positions().read().length);
      } else {
        live = read(scan.only(split), progress, share);
      }
      rows += live;
      deleted += Math.max(0, stored - live);
    }
    List<SizeRange> sizes = sizes(files);
    FileTotals data =
        sizes.stream().map(SizeRange::files).reduce(FileTotals.NONE, FileTotals::plus);
    return new Census(rows, deleted, data, sizes);
  }

  private static long inFooter(Scan scan, TableFile file) throws IOException {
    return Footers.of(new ParquetFile(scan.storage(), file.location())).getBlocks().stream()
        .mapToLong(BlockMetaData::getRowCount)
        .sum();
  }

  /** Only reading tells which rows a later one of the same key, or an equality delete, hides. */
  private static long read(Scan scan, Progress progress, double share) {
    long rows = 0;
    try (RowReader reader = scan.rows()) {
      for (; reader.hasNext(); reader.next()) {
        rows++;
        progress.advance(0, share);
      }
    }
    return rows;
  }

  private static List<SizeRange> sizes(List<TableFile> files) {
    NavigableMap<Long, FileTotals> ranges = new TreeMap<>();
    RANGES.forEach(from -> ranges.put(from, FileTotals.NONE));
    for (TableFile file : files) {
      ranges.merge(ranges.floorKey(file.size()), new FileTotals(1, file.size()), FileTotals::plus);
    }
    return ranges.entrySet().stream()
        .map(range -> new SizeRange(range.getKey(), range.getValue()))
        .toList();
  }
}
