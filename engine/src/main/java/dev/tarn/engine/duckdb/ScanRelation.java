package dev.tarn.engine.duckdb;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Lists;
import dev.tarn.api.type.Column;
import dev.tarn.engine.progress.Progress;
import dev.tarn.formats.rows.Scan;
import dev.tarn.formats.table.Split;
import dev.tarn.storage.Location;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A scan of a table as a relation, if all its rows lie ready in Parquet files. */
public final class ScanRelation {
  /** Progress is heard, and the work can be stopped, after so many. */
  private static final int FOOTERS_AT_ONCE = 256;

  private ScanRelation() {}

  public static Relation of(Scan scan, DuckDb database, Progress progress) throws Declined {
    FileUnion union = new FileUnion(database, scan.columns());
    if (!scan.splits().stream().allMatch(Split.Parquet.class::isInstance)) {
      throw new Declined("only the table's format can read some of its files");
    }
    Map<Location, Path> files = LocalCopies.of(scan, database, progress);
    try {
      for (List<Split> some : Lists.partition(scan.splits(), FOOTERS_AT_ONCE)) {
        progress.advance(0, 0);
        Stream<Split> splits = database.hasThreads() ? some.parallelStream() : some.stream();
        for (FileUnion.Member file : splits.map(split -> member(scan, split, files)).toList()) {
          union.add(file);
        }
      }
    } catch (Unreadable e) {
      throw new Declined(e);
    }
    return union.relation(scan.bytes());
  }

  /** Carries a failure out of a stream. */
  private static final class Unreadable extends RuntimeException {
    private static final long serialVersionUID = 1;

    Unreadable(Exception cause) {
      super(cause.getMessage(), cause);
    }
  }

  private static FileUnion.Member member(Scan scan, Split split, Map<Location, Path> files) {
    Split.Parquet parquet = (Split.Parquet) split;
    try {
      return member(scan, parquet, requireNonNull(files.get(parquet.file().location())));
    } catch (Declined | IOException | RuntimeException e) {
      throw new Unreadable(e);
    }
  }

  static FileUnion.Member member(Scan scan, Split.Parquet split, Path file)
      throws Declined, IOException {
    ParquetFields stored = new ParquetFields(file, split.match());
    List<@Nullable String> values = new ArrayList<>();
    Map<Integer, @Nullable Object> constants = new HashMap<>();
    for (int i = 0; i < scan.columns().size(); i++) {
      int position = scan.positions().get(i);
      if (split.constants().containsKey(position)) {
        constants.put(i, split.constants().get(position));
        values.add(null);
      } else {
        Column column = split.stored().get(position);
        String value =
            Conversion.by(split.match()).field(stored::value, stored.fields(), column, position);
        values.add(Conversion.BY_POSITION.value(value, column, scan.columns().get(i)));
      }
    }
    return new FileUnion.Member(
        file,
        stored.rowBytes(),
        stored.reading(values),
        constants,
        split.file().deletes(),
        split.rowIds());
  }
}
