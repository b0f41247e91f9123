package dev.tarn.api.storage;

import static java.util.Objects.requireNonNull;

import org.jspecify.annotations.Nullable;

/**
 * An external location to create.
 *
 * @param credential the name of one in the same metalake; a local folder needs none
 */
public record LocationDefinition(
    String url, @Nullable String credential, @Nullable String comment) {
  public LocationDefinition {
    requireNonNull(url, "url");
  }
}
