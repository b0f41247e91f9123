package dev.tarn.core.store.body;

import java.util.List;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * A caller, as of a change that lends the caller's rights. The id is the one by which that caller
 * owns things.
 */
public record Author(String user, @Nullable UUID id, List<String> groups, boolean administrator) {}
