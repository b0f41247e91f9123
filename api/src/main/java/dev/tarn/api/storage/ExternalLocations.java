package dev.tarn.api.storage;

import dev.tarn.api.LocationChange;
import dev.tarn.api.Members;
import dev.tarn.api.Name;

/**
 * The places where data may be kept, each with the credential that reaches it. No two overlap, even
 * in different metalakes. One that holds a table, a fileset or a model cannot be dropped.
 */
public interface ExternalLocations
    extends Members<LocationDefinition, LocationInfo, LocationChange> {
  /** Drops a location even if objects lie in it. They and their files stay. */
  void forceDrop(Name name);
}
