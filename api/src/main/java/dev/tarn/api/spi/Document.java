package dev.tarn.api.spi;

import org.jspecify.annotations.Nullable;

/**
 * An object's state as its format writes it, such as Iceberg's table metadata.
 *
 * @param file where the text is kept, as the format spells it; null if it is not written
 */
public record Document(@Nullable String file, String text) {}
