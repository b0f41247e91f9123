package dev.tarn.core.source;

import dev.tarn.api.Name;
import dev.tarn.api.ObjectRef;
import dev.tarn.api.error.TarnException;
import dev.tarn.core.provider.ViewDocuments;
import java.util.Optional;

/**
 * The connections to one catalog's source. Up to {@link #CONCURRENCY} threads use it at once, and
 * each call must end within a timeout.
 *
 * <p>A {@link TarnException} reaches the caller. Any other exception means that the source has
 * failed: the core says so in the catalog's name and without its secrets, and connects afresh.
 *
 * <p>Names are full names. Of a kind of object that a source lacks, the core lists none and refuses
 * to create any.
 */
public interface Source extends AutoCloseable {
  int CONCURRENCY = 8;

  SourceSchemas schemas();

  default Optional<SourceTables> tables() {
    return Optional.empty();
  }

  default Optional<SourceViews> views() {
    return Optional.empty();
  }

  default Optional<SourceTopics> topics() {
    return Optional.empty();
  }

  default Optional<SourcePartitions> partitions() {
    return Optional.empty();
  }

  /** The rows of a table or a view that was there a moment ago, if the source itself has them. */
  default Optional<SourceRelation> relation(ObjectRef relation) {
    return Optional.empty();
  }

  default Optional<SourceDocuments> tableDocuments(String format) {
    return Optional.empty();
  }

  default Optional<ViewDocuments> viewDocuments(String format) {
    return Optional.empty();
  }

  /** Whether the source keeps the names of schemas, tables and views in lower case. */
  default boolean lowersNames() {
    return false;
  }

  /**
   * Whether the source may find an object by another spelling than the one that it lists, as a
   * backend on MySQL or on some file systems does.
   */
  default boolean mayIgnoreCase() {
    return false;
  }

  /** Fails unless the source answers. */
  default void probe(Name catalog) {
    schemas().names(catalog);
  }

  @Override
  void close();
}
