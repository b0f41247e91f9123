package dev.tarn.api.spi;

import dev.tarn.api.Tarn;
import dev.tarn.api.rows.Transfers;
import java.util.function.Consumer;

/** Implements {@link Tarn#transfers}. */
public interface TransferAccess {
  Transfers open(Tarn tarn, Consumer<String> remarks);
}
