package dev.tarn.formats.delta.kernel;

import io.delta.kernel.Transaction;
import io.delta.kernel.data.Row;
import io.delta.kernel.engine.Engine;
import io.delta.kernel.internal.data.TransactionStateRow;
import java.util.Map;
import java.util.Set;

/** The properties and features that a table has once a transaction is committed. */
public record TransactionState(Map<String, String> configuration, Set<String> writerFeatures) {
  public static TransactionState of(Transaction transaction, Engine engine) {
    Row state = transaction.getTransactionState(engine);
    return new TransactionState(
        TransactionStateRow.getConfiguration(state),
        TransactionStateRow.getProtocol(state).getWriterFeatures());
  }
}
