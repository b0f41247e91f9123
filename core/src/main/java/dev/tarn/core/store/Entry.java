package dev.tarn.core.store;

import dev.tarn.api.Audit;
import dev.tarn.api.ObjectKind;
import dev.tarn.core.store.body.Body;
import java.time.Instant;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * One stored object.
 *
 * @param version grows with every write, so that a writer can tell whether another came first
 * @param since when the object entered its present state
 * @param creator the id of the user who made it, or the {@link Subjects} id of someone who was no
 *     user of its metalake. Unlike the name in {@code audit}, it never passes to another person.
 */
public record Entry(
    UUID id,
    UUID parent,
    String name,
    long version,
    State state,
    Instant since,
    Audit audit,
    @Nullable UUID creator,
    Body body) {
  /** The parent of metalakes. */
  public static final UUID ROOT = new UUID(0, 0);

  /** Where an object is in its life. What lies under a dropped object goes with it, unmarked. */
  public enum State {
    /** Holds its name and locations while its files are written, but cannot be seen. */
    RESERVED,
    /** Holds a folder for a table that its client may go on to create, but no name. */
    STAGED,
    LIVE,
    /** Has given up its name and locations, and can be restored. */
    DROPPED,
    /** Past restoring: its files and rows are being deleted. */
    PURGING
  }

  public ObjectKind kind() {
    return body.kind();
  }

  public Slot slot() {
    return Slot.of(parent, kind(), name);
  }

  public Entry withState(State state, Instant since) {
    return new Entry(id, parent, name, version + 1, state, since, audit, creator, body);
  }

  public Entry with(UUID parent, String name, Audit audit, Body body) {
    return new Entry(id, parent, name, version + 1, state, since, audit, creator, body);
  }

  /** The same version, with its body in another form. */
  public Entry withBody(Body body) {
    return new Entry(id, parent, name, version, state, since, audit, creator, body);
  }
}
