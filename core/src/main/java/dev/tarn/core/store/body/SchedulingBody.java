package dev.tarn.core.store.body;

import dev.tarn.api.ObjectKind;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A job, or what the scheduler keeps in order to make jobs. No change to one is logged. */
public sealed interface SchedulingBody extends Body permits JobBody, CursorBody, ReminderBody {
  @Override
  default ObjectKind kind() {
    return ObjectKind.JOB;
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
