package dev.tarn.engine.duckdb;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.AbstractIterator;
import com.google.common.collect.Iterables;
import dev.tarn.api.rows.Row;
import dev.tarn.api.rows.RowReader;
import dev.tarn.api.type.Column;
import dev.tarn.api.type.Type;
import dev.tarn.engine.progress.Progress;
import dev.tarn.formats.rows.Scan;
import dev.tarn.formats.table.Failures;
import dev.tarn.formats.table.Split;
import dev.tarn.formats.table.TableFile;
import dev.tarn.storage.Location;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.ToLongFunction;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Scans whose rows have numbers, by which a change finds them again. A row's number is the same
 * whichever columns are read, and whether DuckDB or Tarn reads its file. Each file of an object
 * store is fetched once.
 */
public final class NumberedScans {
  private static final Logger LOG = LoggerFactory.getLogger(NumberedScans.class);

  private final DuckDb database;
  private final Progress progress;
  private final Map<Location, Path> local = new HashMap<>();

  public NumberedScans(DuckDb database, Progress progress) {
    this.database = database;
    this.progress = progress;
  }

  /**
   * The rows of a scan, with their numbers in one more column.
   *
   * @param columns the scan's, in types that DuckDB has
   * @param first the number that a split's rows are counted from
   */
  public Relation of(Scan scan, List<Column> columns, ToLongFunction<Split> first) throws Declined {
    List<Split> missing =
        scan.splits().stream()
            .filter(
                split ->
                    split instanceof Split.Parquet each
                        && !local.containsKey(each.file().location()))
            .toList();
    local.putAll(LocalCopies.of(scan.only(missing), database, progress));

    Map<FileUnion.Reading, List<FileUnion.Member>> alike = new LinkedHashMap<>();
    List<Split> others = new ArrayList<>();
    for (Split split : scan.splits()) {
      progress.advance(0, 0);
      Optional<FileUnion.Member> member =
          alike.size() < FileUnion.MAX_SCANS
              ? member(scan, split, first.applyAsLong(split))
              : Optional.empty();
      member.ifPresentOrElse(
          file -> alike.computeIfAbsent(file.reading(), reading -> new ArrayList<>()).add(file),
          () -> others.add(split));
    }
    List<Relation> parts = new ArrayList<>();
    if (!alike.isEmpty()) {
      FileUnion union = new FileUnion(database, plus(scan.columns(), "first", "position"));
      for (FileUnion.Member member : Iterables.concat(alike.values())) {
        union.add(member);
      }
      parts.add(union.ofAnySize(scan.bytes()));
    }
    if (!others.isEmpty() || parts.isEmpty()) {
      try (Counted rows = new Counted(scan, others.iterator(), first)) {
        parts.add(
            QueryRelation.spool(
                rows, plus(columns, "first", "position"), Long.MAX_VALUE, database, progress));
      }
    }
    String number = Sql.column(columns.size());
    return new Relation(
        plus(columns, "number"),
        "SELECT * EXCLUDE (%2$s) REPLACE (%1$s + %2$s AS %1$s) FROM (%3$s)"
            .formatted(
                number,
                Sql.column(columns.size() + 1),
                String.join(" UNION ALL ", parts.stream().map(Relation::sql).toList())),
        scan.bytes(),
        parts.get(0).rowBytes());
  }

  private Optional<FileUnion.Member> member(Scan scan, Split split, long first) {
    if (!(split instanceof Split.Parquet parquet)) {
      return Optional.empty();
    }
    Path file = requireNonNull(local.get(parquet.file().location()));
    try {
      return Optional.of(ScanRelation.member(scan, parquet, file).numberedFrom(first));
    } catch (Declined | IOException | RuntimeException e) {
      LOG.debug("Reading {} row by row", file, e);
      return Optional.empty();
    }
  }

  private static List<Column> plus(List<Column> columns, String... numbers) {
    return Stream.concat(
            columns.stream(), Stream.of(numbers).map(name -> Column.of(name, Type.LONG)))
        .toList();
  }

  /** The rows of some splits, each with its split's first number and its place in the split. */
  private static final class Counted extends AbstractIterator<Row> implements AutoCloseable {
    private final Scan scan;
    private final Iterator<Split> splits;
    private final ToLongFunction<Split> firsts;
    private @Nullable RowReader rows;
    private long[] deleted = {};
    private long first;
    private long position;

    Counted(Scan scan, Iterator<Split> splits, ToLongFunction<Split> firsts) {
      this.scan = scan;
      this.splits = splits;
      this.firsts = firsts;
    }

    @Override
    protected @Nullable Row computeNext() {
      while (rows == null || !rows.hasNext()) {
        close();
        if (!splits.hasNext()) {
          return endOfData();
        }
        Split split = splits.next();
        TableFile.Deletes deletes =
            split instanceof Split.Parquet parquet ? parquet.file().deletes() : null;
        deleted =
            deletes == null
                ? new long[0]
                : Failures.explain(scan.attempt(), deletes.positions()::read);
        first = firsts.applyAsLong(split);
        position = 0;
        rows = scan.only(split).rows();
      }
      // DuckDB counts the deleted rows of a file too.
      while (Arrays.binarySearch(deleted, position) >= 0) {
        position++;
      }
      Row row = rows.next();
      int size = scan.columns().size();
      @Nullable Object[] values = new Object[size + 2];
      for (int i = 0; i < size; i++) {
        values[i] = row.get(i);
      }
      values[size] = first;
      values[size + 1] = position++;
      return Row.of(values);
    }

    @Override
    public void close() {
      if (rows != null) {
        rows.close();
        rows = null;
      }
    }
  }
}
