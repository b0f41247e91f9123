package dev.tarn.api.spi;

import dev.tarn.api.Name;
import dev.tarn.api.error.ConflictException;

/** What a writer of rows needs of the catalog, for the formats whose commits go through it. */
public interface Commits {
  Document load(Name table);

  /**
   * Applies a request in the language of the table's format.
   *
   * @throws ConflictException if the request rests on a state that the table no longer has
   */
  Document commit(Name table, String request);
}
