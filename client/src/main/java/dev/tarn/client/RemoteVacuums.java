package dev.tarn.client;

import dev.tarn.api.Name;
import dev.tarn.api.maintenance.FileTotals;
import dev.tarn.api.spi.Vacuums;
import dev.tarn.api.spi.Vacuums.Release;
import java.util.Map;
import java.util.UUID;

/** Asks a server what a vacuum must know. */
record RemoteVacuums(Resource<Vacuums.Holds> resource) implements Vacuums {
  @Override
  public Holds holds(Name table, UUID id, boolean dryRun) {
    return resource.change(table, "holds", Map.of("id", id.toString(), "dryRun", dryRun));
  }

  @Override
  public long releaseMirror(Name table, UUID id, Release release) {
    return resource
        .run(table, "release", Map.of("id", id.toString(), "release", release))
        .required("oldestKept")
        .longValue();
  }

  @Override
  public void report(Name table, UUID id, FileTotals before, FileTotals after) {
    resource.run(table, "report", Map.of("id", id.toString(), "before", before, "after", after));
  }
}
