package dev.tarn.core.store.body;

import dev.tarn.api.ObjectKind;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What a federated object's source has no place for. */
public record NoteBody(ObjectKind kind, @Nullable String comment, Map<String, String> properties)
    implements Body {}
