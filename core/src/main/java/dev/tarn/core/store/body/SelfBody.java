package dev.tarn.core.store.body;

import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * Which store this is, and where it was when it was last opened.
 *
 * @param fingerprint its {@code Store.fingerprint}; empty while it is fresh from a backup
 * @param folder the URL of its data folder, if that is known
 * @param borrows whether it has any {@link LoanBody}
 */
public record SelfBody(UUID id, String fingerprint, @Nullable String folder, boolean borrows)
    implements BookkeepingBody {}
