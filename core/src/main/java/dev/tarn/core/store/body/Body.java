package dev.tarn.core.store.body;

import dev.tarn.api.ObjectKind;
import dev.tarn.json.ModelJson;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * What is particular to one kind of object. Bodies are stored as {@link ModelJson} writes them, so
 * the names of the records and of their components are part of the store's format.
 */
public sealed interface Body
    permits AttachmentBody,
        BookkeepingBody,
        CatalogBody,
        CredentialBody,
        ExternalLocationBody,
        FilesetBody,
        FunctionBody,
        IntentBody,
        MetalakeBody,
        ModelBody,
        NoteBody,
        PolicyBody,
        PrincipalBody,
        SchedulingBody,
        SchemaBody,
        TableBody,
        TagBody,
        TokenBody,
        VersionBody,
        ViewBody {
  ObjectKind kind();

  @Nullable String comment();

  Map<String, String> properties();

  /** The canonical URLs of the folders that the object occupies. */
  default List<String> claims() {
    return List.of();
  }

  /** Whether the claimed folders are Tarn's, to be deleted when the object is purged. */
  default boolean managed() {
    return false;
  }

  /** The objects that this one points to, by which the store finds it. */
  default Set<UUID> references() {
    return Set.of();
  }

  /** What sets the object apart from others of its kind in a list: a table's format. */
  default String variant() {
    return "";
  }

  /** What is encrypted in the store, and left out of the change log. */
  default Map<String, String> secrets() {
    return Map.of();
  }

  default Body withSecrets(Map<String, String> secrets) {
    return this;
  }
}
