package dev.tarn.core.source.imports;

import dev.tarn.api.Name;
import dev.tarn.api.SchemaDefinition;
import dev.tarn.api.error.UnsupportedException;
import dev.tarn.core.source.Source;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * One catalog that is being imported. Names are those that its objects are to have in Tarn, so
 * their first two parts mean nothing to it. Lists are asked for by one thread, and everything else
 * by up to {@link Source#CONCURRENCY}.
 *
 * <p>An {@link UnsupportedException} says that Tarn has no place for an object, and why. Any other
 * exception is a failure.
 */
public interface ImportSource extends AutoCloseable {

  /** Tells this source from others, in every run. It is stored, and so holds no secret. */
  String address();

  /** The same for the server, whose catalogs share their users. */
  default String server() {
    return address();
  }

  /** The catalog itself, whose content is a {@link Content.Schema}. */
  default Details catalog() {
    return Details.of(new Content.Schema(SchemaDefinition.empty()));
  }

  /** The schemas directly in the catalog or in a schema. */
  List<Offer> schemas(Name parent);

  /**
   * All else in a schema, read as the stream is.
   *
   * @param wanted a source that reads in batches may spare itself the names that fail this, but
   *     still offers them
   */
  Stream<Offer> members(Name schema, Predicate<String> wanted);

  /** Users, groups and roles. A grant or an owner may name others. */
  default List<SourcePrincipal> principals() {
    return List.of();
  }

  /** The roles that a user or a group has without being {@linkplain #principals listed}. */
  default List<SourcePrincipal.Ref> everyonesRoles() {
    return List.of();
  }

  /** Empty if it gives up no table without deleting its files. */
  default Optional<TableRelease> tableRelease() {
    return Optional.empty();
  }

  @Override
  void close();
}
