package dev.tarn.engine.sql;

import dev.tarn.api.type.Column;
import dev.tarn.engine.duckdb.Relation;
import java.util.List;

/** What a name in a query stands for: a table, a view or a file. */
public interface Source {
  /** What messages call it. */
  String label();

  List<Column> columns();

  /** Makes rows ready for DuckDB, with the demanded columns alone. It is called once at most. */
  Relation read(Demand demand);
}
