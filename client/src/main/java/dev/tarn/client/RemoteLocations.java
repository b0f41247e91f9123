package dev.tarn.client;

import dev.tarn.api.LocationChange;
import dev.tarn.api.Name;
import dev.tarn.api.storage.ExternalLocations;
import dev.tarn.api.storage.LocationDefinition;
import dev.tarn.api.storage.LocationInfo;
import java.util.Map;

/** External locations, on a server. */
final class RemoteLocations extends RemoteMembers<LocationDefinition, LocationInfo, LocationChange>
    implements ExternalLocations {
  RemoteLocations(Transport transport) {
    super(transport, "external-locations", LocationInfo.class);
  }

  @Override
  public void forceDrop(Name name) {
    resource.run(name, "force-drop", Map.of());
  }
}
