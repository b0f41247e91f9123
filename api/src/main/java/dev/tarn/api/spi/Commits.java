package dev.tarn.api.spi;

import dev.tarn.api.Name;
import dev.tarn.api.error.ConflictException;
import java.util.UUID;

/** What a writer of rows needs of the catalog. */
public interface Commits {
  Document load(Name table);

  /**
   * Applies a request in the language of the table's format.
   *
   * @throws ConflictException if the request rests on a state that the table no longer has
   */
  Document commit(Name table, String request);

  /**
   * Puts a commit that the caller has made straight to a table's files into the change log. The id
   * finds a native table that has been renamed meanwhile.
   */
  void report(Name table, UUID id);
}
