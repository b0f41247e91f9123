package dev.tarn.engine;

import dev.tarn.api.Name;
import dev.tarn.api.Tarn;
import dev.tarn.api.rows.RowReader;
import dev.tarn.api.spi.SqlAccess;
import dev.tarn.engine.duckdb.Limits;
import dev.tarn.engine.duckdb.RowSet;
import dev.tarn.engine.sql.Scope;
import java.util.Optional;
import java.util.function.Consumer;

/**
 * The Java API's way to SQL in this process. It reaches only tables, as on a server, so a program
 * means the same wherever it runs.
 */
public final class EngineSql implements SqlAccess {
  public EngineSql() {}

  @Override
  public RowReader run(Tarn tarn, String statement, Name schema, Consumer<String> remarks) {
    Scope scope = Scope.confined(tarn, schema, (view, reader) -> Optional.empty());
    RowSet result = new SqlSession(scope, Limits.forQueries(), remarks::accept).run(statement);
    try {
      return result.rows();
    } catch (RuntimeException e) {
      result.close();
      throw e;
    }
  }
}
