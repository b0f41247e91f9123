package dev.tarn.server.sql;

import dev.tarn.api.Name;
import dev.tarn.api.view.Query;
import dev.tarn.server.worker.WorkerPort.Pass;

/**
 * What a worker is sent.
 *
 * @param memoryBytes for DuckDB
 */
public record SqlRequest(
    String statement, Name schema, Pass caller, long memoryBytes, long spillBytes) {
  /**
   * Asks with whose rights a view runs. The answer is a pass, which is the statement's own if the
   * view lends none.
   */
  public record ViewQuestion(Name view, Query query, Pass reader) {}
}
