package dev.tarn.engine.duckdb;

import dev.tarn.api.rows.Row;
import dev.tarn.api.rows.RowReader;
import dev.tarn.api.type.Column;
import dev.tarn.engine.progress.Progress;
import dev.tarn.formats.parquet.ParquetRowWriter;
import dev.tarn.formats.rows.Scan;
import dev.tarn.formats.table.Split;
import dev.tarn.storage.Location;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import java.util.stream.IntStream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Any rows as a relation, in no promised order. A query has no way but DuckDB, so what that cannot
 * read by itself is read row by row into a temporary file.
 */
public final class QueryRelation {
  private static final Logger LOG = LoggerFactory.getLogger(QueryRelation.class);

  private QueryRelation() {}

  /**
   * The rows of a scan.
   *
   * @param columns the scan's, in types that DuckDB has
   * @param limit how many rows will do
   */
  public static Relation of(
      Scan scan, List<Column> columns, long limit, DuckDb database, Progress progress)
      throws Declined {
    Map<FileUnion.Reading, List<FileUnion.Member>> alike = new LinkedHashMap<>();
    List<Split> others = new ArrayList<>();
    Map<Location, Path> local = LocalCopies.of(scan, database, progress);
    for (Split split : scan.splits()) {
      progress.advance(0, 0);
      Path file =
          split instanceof Split.Parquet parquet ? local.get(parquet.file().location()) : null;
      try {
        if (file == null || alike.size() == FileUnion.MAX_SCANS) {
          others.add(split);
        } else {
          FileUnion.Member member = ScanRelation.member(scan, (Split.Parquet) split, file);
          alike.computeIfAbsent(member.reading(), reading -> new ArrayList<>()).add(member);
        }
      } catch (Declined | IOException | RuntimeException e) {
        LOG.debug("Reading {} row by row", file, e);
        others.add(split);
      }
    }
    List<Relation> parts = new ArrayList<>();
    if (!alike.isEmpty()) {
      FileUnion union = new FileUnion(database, scan.columns());
      for (List<FileUnion.Member> members : alike.values()) {
        for (FileUnion.Member member : members) {
          union.add(member);
        }
      }
      parts.add(union.ofAnySize(scan.bytes()));
    }
    if (!others.isEmpty() || parts.isEmpty()) {
      try (RowReader rows = scan.only(others).rows()) {
        parts.add(spool(rows, columns, limit, database, progress));
      }
    }
    return new Relation(
        columns,
        String.join(" UNION ALL ", parts.stream().map(Relation::sql).toList()),
        Math.max(scan.bytes(), parts.get(0).bytes()),
        parts.get(0).rowBytes());
  }

  /** The first rows, kept in a temporary file. */
  public static Relation spool(
      Iterator<Row> rows, List<Column> columns, long limit, DuckDb database, Progress progress)
      throws Declined {
    List<Column> numbered =
        IntStream.range(0, columns.size())
            .mapToObj(i -> Column.of(Sql.column(i), columns.get(i).type()))
            .toList();
    Path file = database.newFile();
    try {
      long count = 0;
      try (ParquetRowWriter writer = ParquetRowWriter.temporary(file, numbered)) {
        for (; count < limit && rows.hasNext(); count++) {
          writer.write(rows.next());
          progress.advance(0, 0);
        }
      }
      return stored(file, columns, count);
    } catch (IOException e) {
      throw new Declined(e);
    }
  }

  /** The same for rows that DuckDB can read, which it has then checked. */
  public static Relation copy(Relation rows, long limit, DuckDb database, Progress progress)
      throws Declined {
    Path file = database.newFile();
    String copy =
        "COPY (FROM (%s)%s) TO %s (FORMAT parquet, RETURN_FILES)"
            .formatted(
                rows.sql(), limit == Long.MAX_VALUE ? "" : " LIMIT " + limit, Sql.literal(file));
    try {
      return stored(
          file, rows.columns(), database.run(copy, progress, row -> row.getLong(1)).get(0));
    } catch (IOException e) {
      throw new Declined(e);
    }
  }

  private static Relation stored(Path file, List<Column> columns, long rows)
      throws Declined, IOException {
    StringJoiner values = new StringJoiner(", ");
    for (int i = 0; i < columns.size(); i++) {
      values.add(
          "CAST(%1$s AS %2$s) AS %1$s".formatted(Sql.column(i), Sql.type(columns.get(i).type())));
    }
    long bytes = Files.size(file);
    return new Relation(
        columns,
        "SELECT %s FROM read_parquet(%s, hive_partitioning = false%s)"
            .formatted(values, Sql.literal(file), ParquetFields.OPTIONS),
        bytes,
        Relation.VALUE_BYTES * columns.size() + bytes / Math.max(1, rows));
  }
}
