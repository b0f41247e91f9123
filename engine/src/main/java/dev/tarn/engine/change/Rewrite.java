package dev.tarn.engine.change;

import dev.tarn.api.error.InvalidArgumentException;
import dev.tarn.api.rows.Changed;
import dev.tarn.api.rows.TableRows;
import dev.tarn.api.type.Column;
import dev.tarn.api.type.Type;
import dev.tarn.engine.duckdb.Relation;
import dev.tarn.engine.duckdb.Sql;
import dev.tarn.engine.sql.Execution;
import dev.tarn.engine.sql.text.QueryText;
import dev.tarn.formats.rows.TableWriter;
import dev.tarn.formats.table.Changes;
import dev.tarn.formats.table.Filter;
import dev.tarn.formats.table.Operation;
import dev.tarn.formats.table.RowChange;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The rows that a change has found, and the commit that replaces the files which they are in. */
final class Rewrite {
  private final Execution execution;
  private final Target target;
  private final List<Relation> parts = new ArrayList<>();

  /** The names of the table's own columns, and of the two that follow them. */
  private final String values;

  private final String row;
  private final String action;

  Rewrite(Execution execution, Target target) {
    this.execution = execution;
    this.target = target;
    this.values = Relations.columns(target.allPositions());
    this.row = Sql.column(target.declared().size());
    this.action = Sql.column(target.declared().size() + 1);
  }

  /** A change has the row's new values, the number of the old row, and its {@link Action}. */
  static List<Column> columns(Target target) {
    return Stream.concat(
            target.queried().stream(),
            Stream.of(Column.of(Target.ROW, Type.LONG), Column.of("action", Type.STRING)))
        .toList();
  }

  /** Takes changes that are the same however often they are read. */
  Rewrite add(Relation changes) {
    parts.add(changes);
    return this;
  }

  /** The same for new rows, which have the table's columns. */
  Rewrite insert(Relation rows) {
    List<String> all = new ArrayList<>(target.allPositions().stream().map(Sql::column).toList());
    all.addAll(List.of("NULL::BIGINT", Action.INSERT.sql()));
    return add(Relations.select(rows, columns(target), all));
  }

  /** Refuses changes that would depend on which of two rows comes last. */
  Rewrite requireOneChangeForEachRow() {
    String twice =
        "SELECT %1$s FROM (%2$s) GROUP BY %1$s HAVING count(*) > 1"
            .formatted(row, changes(Action.UPDATE, Action.DELETE));
    long count = Relations.count(execution, twice);
    if (count > 0) {
      throw new InvalidArgumentException(
          "More than one row of the source matches the same row of %s (%s in all). Leave one for each, as with QUALIFY row_number() OVER (PARTITION BY key ORDER BY time DESC) = 1."
              .formatted(target.label(), count));
    }
    return this;
  }

  /** Refuses to give a row the primary key of another that comes or stays. */
  Rewrite requireFreeKeys() {
    PrimaryKey key = target.key();
    if (key.positions().isEmpty()) {
      return this;
    }
    String coming = after(Action.INSERT, Action.UPDATE);
    key.requireDistinct(execution, coming);
    String going = before(target.rowsOf(touched()), Action.UPDATE, Action.DELETE);
    Relation fresh =
        Relations.query(execution, relation(key.in(coming) + " EXCEPT " + key.in(going)))
            .materialize();
    List<Filter> ranges =
        key.positions().stream()
            .map(i -> KeyRange.of(execution, fresh, i, target.queried().get(i)))
            .toList();
    Relation held = target.rows(key.positions(), new Filter.And(ranges));
    key.refuseAny(execution, "(%s) INTERSECT (%s)".formatted(fresh.sql(), held.sql()));
    return this;
  }

  Changed commit(Operation operation) {
    long inserted = Relations.count(execution, changes(Action.INSERT));
    long updated = Relations.count(execution, changes(Action.UPDATE));
    long deleted = Relations.count(execution, changes(Action.DELETE));
    List<Integer> touched = touched();
    TableRows.Appended made =
        target.commit(
            operation,
            target.removal(touched),
            writer -> {
              // In a table with a key, an INSERT replaces rows without having found them.
              if (operation != Operation.INSERT) {
                writer.countRemoved(updated + deleted);
              }
              if (inserted + updated + deleted > 0) {
                write(writer, target.rowsOf(touched), inserted + updated, updated + deleted);
              }
            });
    return new Changed(inserted, updated, deleted, made.version());
  }

  private void write(TableWriter writer, Relation old, long coming, long going) {
    Changes wanted = writer.changes();
    if (wanted != Changes.IN_PLACE_OF_ROWS) {
      long copied = Relations.count(execution, old.sql()) - going;
      writer.countCopied(copied);
      List<String> rows = new ArrayList<>();
      if (copied > 0) {
        rows.add(joined(old, "ANTI", Action.UPDATE, Action.DELETE));
      }
      if (coming > 0) {
        rows.add(after(Action.UPDATE, Action.INSERT));
      }
      if (!rows.isEmpty()) {
        long bytes = (copied > 0 ? old.bytes() : 0) + bytesOfNewRows(old, coming, going + copied);
        Relation all = relation(String.join(" UNION ALL ", rows), bytes, old.rowBytes());
        Relations.write(Relations.query(execution, all), writer);
      }
    }
    if (wanted != Changes.UNWANTED) {
      for (RowChange change : RowChange.values()) {
        String rows =
            switch (change) {
              case DELETE -> before(old, Action.DELETE);
              case UPDATE_BEFORE -> before(old, Action.UPDATE);
              case UPDATE_AFTER -> after(Action.UPDATE);
              case INSERT -> after(Action.INSERT);
            };
        writer.addChanges(change, Relations.query(execution, relation(rows)).rows());
      }
    }
  }

  /** They are taken to be as large as the old ones, if there are any. */
  private long bytesOfNewRows(Relation old, long rows, long oldRows) {
    return oldRows == 0
        ? parts.stream().mapToLong(Relation::bytes).sum()
        : (long) ((double) old.bytes() / oldRows * rows);
  }

  /** The numbers of the splits that have a changed row. */
  private List<Integer> touched() {
    String splits =
        "SELECT DISTINCT %s >> %s FROM (%s) ORDER BY 1"
            .formatted(row, Target.POSITION_BITS, changes(Action.UPDATE, Action.DELETE));
    return execution.run(QueryText.join(splits), result -> result.getInt(1));
  }

  private String before(Relation old, Action... actions) {
    return joined(old, "SEMI", actions);
  }

  private String joined(Relation old, String join, Action... actions) {
    return "SELECT %1$s FROM (%2$s) %3$s JOIN (SELECT %4$s FROM (%5$s)) USING (%4$s)"
        .formatted(values, old.sql(), join, row, changes(actions));
  }

  private String after(Action... actions) {
    return "SELECT %s FROM (%s)".formatted(values, changes(actions));
  }

  private String changes(Action... actions) {
    return "FROM (%s) WHERE %s IN (%s)"
        .formatted(
            parts.stream().map(Relation::sql).collect(Collectors.joining(" UNION ALL ")),
            action,
            Stream.of(actions).map(Action::sql).collect(Collectors.joining(", ")));
  }

  private Relation relation(String sql) {
    return relation(sql, 0, 0);
  }

  private Relation relation(String sql, long bytes, long rowBytes) {
    return new Relation(
        target.queried(),
        sql,
        bytes,
        parts.stream().mapToLong(Relation::rowBytes).reduce(rowBytes, Math::max));
  }
}
