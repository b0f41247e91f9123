package dev.tarn.engine.sql;

import dev.tarn.api.rows.RowReader;
import dev.tarn.api.type.Column;
import dev.tarn.engine.duckdb.Declined;
import dev.tarn.engine.duckdb.Relation;
import dev.tarn.engine.duckdb.RowSet;
import dev.tarn.engine.sql.text.QueryText;
import java.util.List;
import java.util.Optional;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A query that DuckDB can run. Closing it, or its rows, ends the execution.
 *
 * @param text the SQL of {@code relation}
 */
public record PlannedQuery(Execution execution, QueryText text, Relation relation)
    implements RowSet {
  private static final Logger LOG = LoggerFactory.getLogger(PlannedQuery.class);

  @Override
  public List<Column> columns() {
    return relation.columns();
  }

  @Override
  public RowReader rows() {
    return new ResultRows(execution, this);
  }

  @Override
  public Optional<Long> inBulk(Copy copy) {
    try {
      return Optional.of(copy.run(execution.database(), relation));
    } catch (Declined e) {
      // If the query itself is at fault, reading its rows says where.
      LOG.debug("Going row by row, since DuckDB has declined", e);
      execution.requireRunning();
      return Optional.empty();
    }
  }

  /** Runs it into a table of DuckDB's, and gives that table's rows. */
  public Relation materialize() {
    String table = execution.database().newName();
    var unused = execution.run(QueryText.join("CREATE TABLE " + table + " AS ", text), row -> true);
    return new Relation(columns(), "FROM " + table, relation.bytes(), relation.rowBytes());
  }

  @Override
  public void close() {
    execution.close();
  }
}
