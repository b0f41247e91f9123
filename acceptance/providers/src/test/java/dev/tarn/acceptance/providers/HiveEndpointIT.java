package dev.tarn.acceptance.providers;

import dev.tarn.api.Tarn;

/** All that holds for a real metastore behind the Hive provider holds for Tarn's own endpoint. */
class HiveEndpointIT extends HiveIT {
  @Override
  String metastore() {
    return SharedServers.ENDPOINT.uri();
  }

  @Override
  void emptyTrash() {
    try (Tarn endpoint = Tarn.connect(SharedServers.ENDPOINT.url())) {
      endpoint.trash().list().stream()
          .filter(item -> item.object().name().last().equals(schema.last()))
          .forEach(item -> endpoint.trash().purge(item.id()));
    }
  }
}
