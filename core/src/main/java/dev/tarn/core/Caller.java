package dev.tarn.core;

import dev.tarn.api.Audit;
import java.util.List;

/**
 * On whose behalf an operation runs.
 *
 * @param groups the groups that an identity provider says the user is in
 * @param administrator whether nothing is checked: for an administrator, for whoever holds the data
 *     folder, and for everyone while authentication is off
 * @param protocol the door that the request came through, for the change log
 */
public record Caller(String user, List<String> groups, boolean administrator, String protocol) {
  /** The user whose token a server makes at its first start. */
  static final String FIRST_ADMINISTRATOR = "admin";

  /** Tarn at its own housekeeping. */
  static final Caller SYSTEM = anonymous("system");

  /** Someone who wrote a table's files directly, and whose change Tarn follows. */
  static final Caller FILES = anonymous("files");

  public Caller {
    groups = List.copyOf(groups);
  }

  /** Anyone at all, where nobody is asked who they are. */
  public static Caller anonymous(String protocol) {
    return administrator(Audit.ANONYMOUS, protocol);
  }

  public static Caller administrator(String user, String protocol) {
    return new Caller(user, List.of(), true, protocol);
  }

  /** Someone who has not said who they are, where that is asked. They may do nothing. */
  public static Caller nobody(String protocol) {
    return new Caller(Audit.ANONYMOUS, List.of(), false, protocol);
  }

  /** Whether a name is Tarn's own. Its bearer would own all that was made under it. */
  public static boolean isReserved(String user) {
    return user.equals(Audit.ANONYMOUS) || user.equals(FIRST_ADMINISTRATOR);
  }
}
