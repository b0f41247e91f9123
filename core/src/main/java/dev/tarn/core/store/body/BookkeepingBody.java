package dev.tarn.core.store.body;

import dev.tarn.api.ObjectKind;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What a store records about itself. */
public sealed interface BookkeepingBody extends Body
    permits SelfBody, LoanBody, ReceiptBody, ImportBody, UnregisteredBody {
  @Override
  default ObjectKind kind() {
    return ObjectKind.STORE;
  }

  @Override
  default @Nullable String comment() {
    return null;
  }

  @Override
  default Map<String, String> properties() {
    return Map.of();
  }
}
