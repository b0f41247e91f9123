package dev.tarn.core.store.body;

import dev.tarn.api.ObjectKind;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * A user, a group or a role.
 *
 * @param joined the ids of its groups and roles
 */
public record PrincipalBody(
    ObjectKind kind,
    @Nullable String comment,
    Map<String, String> properties,
    boolean active,
    List<UUID> joined)
    implements Body {}
