package dev.tarn.server.protocol.ui;

import org.jspecify.annotations.Nullable;

/**
 * What surrounds every page.
 *
 * @param tree null where the caller is not known
 * @param user null while authentication is off
 * @param metalake where a search looks
 */
record Frame(@Nullable Branch tree, @Nullable String user, String metalake, String search) {
  static final Frame BARE = new Frame(null, null, "", "");
}
