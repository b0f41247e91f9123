package dev.tarn.providers;

import dev.tarn.core.source.Connector;
import dev.tarn.providers.hive.HiveConnector;
import dev.tarn.providers.iceberg.IcebergConnector;
import dev.tarn.providers.kafka.KafkaConnector;
import dev.tarn.providers.mysql.MySqlConnector;
import dev.tarn.providers.paimon.PaimonConnector;
import dev.tarn.providers.postgresql.PostgresConnector;
import dev.tarn.storage.Storage;
import java.util.List;

/** The federated providers of this installation. */
public final class Connectors {
  private Connectors() {}

  /** Those whose tables are files reach them through {@code storage}. */
  public static List<Connector> all(Storage storage) {
    return List.of(
        new HiveConnector(storage),
        new PostgresConnector(),
        new MySqlConnector(),
        new IcebergConnector(storage),
        new PaimonConnector(storage),
        new KafkaConnector());
  }
}
