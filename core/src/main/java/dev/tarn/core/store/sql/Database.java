package dev.tarn.core.store.sql;

import dev.tarn.api.error.TarnException;
import dev.tarn.core.store.Entry;
import dev.tarn.core.store.Peers;
import dev.tarn.core.store.Store;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Function;

/** The connections to one database, and what is particular to it. */
interface Database extends AutoCloseable {
  SqlDialect dialect();

  /** Lends a connection that is in no transaction, and must be left so. */
  <T> T reading(Function<SqlConnection, T> work);

  /** Lends a connection that sees the database as of one moment, for as long as the work takes. */
  void frozen(Consumer<SqlConnection> work);

  /** Lends the one writer a connection. */
  void writing(Consumer<SqlConnection> work);

  /** Starts a transaction, once no other writer is in one. */
  void begin(SqlConnection connection);

  /** Records for other processes which rows a transaction has touched. */
  void announce(SqlConnection connection, List<Entry> touched);

  /** A failure that left the store as it was. */
  TarnException harmless(SqlConnection.Failed failure);

  /** A failed COMMIT. */
  TarnException ofCommit(SqlConnection.Failed failure);

  /** See {@link Store#fingerprint}. */
  String fingerprint();

  Peers peers();

  @Override
  void close();
}
