package dev.tarn.providers;

import dev.tarn.core.source.Connector;
import dev.tarn.providers.hive.HiveConnector;
import dev.tarn.providers.iceberg.IcebergConnector;
import dev.tarn.providers.kafka.KafkaConnector;
import dev.tarn.providers.mysql.MySqlConnector;
import dev.tarn.providers.paimon.PaimonConnector;
import dev.tarn.providers.postgresql.PostgresConnector;
import java.util.List;

/** The federated providers of this installation. */
public final class Connectors {
  private Connectors() {}

  public static List<Connector> all() {
    return List.of(
        new HiveConnector(),
        new PostgresConnector(),
        new MySqlConnector(),
        new IcebergConnector(),
        new PaimonConnector(),
        new KafkaConnector());
  }
}
