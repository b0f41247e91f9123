package dev.tarn.core.store.body;

import java.util.List;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * Where a table names files outside its own folder, as far as a vacuum has read it.
 *
 * @param folders literal URLs, which hold all those files between them
 * @param bookmark where its format goes on reading; null until it has been read whole
 * @param current whether the table has stayed as it was read
 */
public record Reach(List<String> folders, @Nullable String bookmark, boolean current) {
  /** What the tables refer to that are new or have changed, so that one query finds them. */
  public static final UUID UNREAD = new UUID(0, 2);

  /** What the tables refer to that have {@link #folders}. */
  public static final UUID OUTSIDE = new UUID(0, 1);

  public Reach {
    folders = List.copyOf(folders);
  }

  public Reach outdated() {
    return new Reach(folders, bookmark, false);
  }
}
