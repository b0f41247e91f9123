package dev.tarn.api.spi;

import dev.tarn.api.ObjectRef;
import dev.tarn.api.rows.RowReader;
import dev.tarn.api.type.Column;
import java.util.List;

/**
 * The reads that only a federated catalog can make, since it holds the login. Each takes the right
 * to the object's files. A relation is a database's table or view.
 */
public interface SourceReads {
  /** A relation's columns, with the types that its rows are read as. */
  List<Column> columns(ObjectRef relation);

  /** Reads a relation at one moment. Another thread may close the rows, which stops the query. */
  RowReader read(ObjectRef relation, Request request);

  /** The SQL that {@link #read} would run, and its parameters. */
  String explain(ObjectRef relation, Request request);

  /** Some of the {@link #columns}, of the rows that may meet a condition. */
  record Request(List<Column> columns, Condition condition) {}
}
