package dev.tarn.formats.delta;

import dev.tarn.api.type.Column;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What a log says about its table at one version. */
record LoggedTable(
    long version,
    List<Column> columns,
    List<String> partitionColumns,
    @Nullable String description,
    Map<String, String> configuration) {}
