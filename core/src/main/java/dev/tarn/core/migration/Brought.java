package dev.tarn.core.migration;

import dev.tarn.api.migration.ImportReport;
import dev.tarn.core.objects.Node;
import dev.tarn.core.source.imports.SourceRights;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What an import has made of one object.
 *
 * @param node null if a dry run would create it
 * @param passedDown the source's grants on it or above that must go on each object in it instead
 */
record Brought(
    @Nullable Node node,
    List<SourceRights.Granted> passedDown,
    ImportReport.Outcome outcome,
    List<String> remarks) {}
