package dev.tarn.api.spi;

import dev.tarn.api.rows.TableRows;
import org.jspecify.annotations.Nullable;

/** A version, with the table's size after it as far as the format tells. */
public record VersionSize(TableRows.Version version, @Nullable Long rows, @Nullable Long bytes) {}
