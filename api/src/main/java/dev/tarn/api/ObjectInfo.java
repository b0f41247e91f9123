package dev.tarn.api;

import java.util.Map;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** What every object has. An instance describes the object as it was when it was loaded. */
public interface ObjectInfo {
  /** Stays the same through renames, and is never reused. */
  UUID id();

  Name name();

  @Nullable String comment();

  Map<String, String> properties();

  Audit audit();
}
