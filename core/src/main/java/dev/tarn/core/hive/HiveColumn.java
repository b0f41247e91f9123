package dev.tarn.core.hive;

import org.jspecify.annotations.Nullable;

/** A metastore's {@code FieldSchema}. */
public record HiveColumn(String name, String type, @Nullable String comment) {}
