package dev.tarn.core.store;

import java.time.Instant;
import java.util.List;
import java.util.UUID;

/** The committed changes. Their positions have no gaps. */
public interface ChangeLog {
  /** The position of the newest change; 0 in a new store. */
  long head();

  /** The changes after a position, oldest first. */
  List<LoggedChange> after(long position, int limit);

  /** The changes before a position, newest first. */
  List<LoggedChange> before(long position, int limit);

  /** Like {@link #before}, only those of one object. */
  List<LoggedChange> of(UUID object, long position, int limit);

  /** The position of the last change that created an object; 0 if none is kept. */
  long lastCreation(UUID object);

  /** Like {@link #of}, with the changes to all that was under the object. */
  List<LoggedChange> within(UUID object, long position, int limit);

  /**
   * Deletes some of the changes that are older than {@code oldest} or not among the newest {@code
   * kept}, and returns whether more may be due. The newest always stays.
   */
  boolean trim(Instant oldest, long kept);
}
