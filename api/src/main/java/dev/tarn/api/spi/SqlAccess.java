package dev.tarn.api.spi;

import dev.tarn.api.Name;
import dev.tarn.api.Tarn;
import dev.tarn.api.rows.RowReader;
import java.util.function.Consumer;

/** Implements {@link Tarn#sql} for a catalog that is open in this process. */
public interface SqlAccess {
  RowReader run(Tarn tarn, String statement, Name schema, Consumer<String> remarks);
}
