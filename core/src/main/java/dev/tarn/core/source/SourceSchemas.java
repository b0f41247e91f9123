package dev.tarn.core.source;

import dev.tarn.api.Name;
import dev.tarn.api.SchemaDefinition;
import dev.tarn.api.error.NotEmptyException;
import java.util.Set;

/** A source's schemas. Tarn keeps a comment or properties that the source has no place for. */
public interface SourceSchemas extends SourceObjects<SchemaDefinition> {
  boolean keepsComments();

  boolean keepsProperties();

  /** Whether a schema can hold schemas. If not, no nested name is asked about. */
  default boolean nests() {
    return false;
  }

  /** The schemas that are there without anybody's doing, and so leave a catalog empty. */
  default Set<String> builtIn() {
    return Set.of();
  }

  /** Makes {@code after} of a schema that has just been found to be {@code before}. */
  void alter(Name name, SchemaDefinition before, SchemaDefinition after);

  /**
   * Drops a schema that holds no schemas.
   *
   * @throws NotEmptyException if it holds anything else, and {@code cascade} is not set
   */
  void drop(Name name, boolean cascade);
}
