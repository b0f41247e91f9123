package dev.tarn.acceptance.providers;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.common.Uuid;

/** One Kafka node that is both broker and controller. */
final class KafkaService extends JavaService {
  private final int controllerPort = freePort();

  KafkaService() {
    super("kafka");
  }

  Admin client() {
    return Admin.create(Map.of("bootstrap.servers", address()));
  }

  @Override
  void launch() throws Exception {
    Path settings = folder.resolve("server.properties");
    if (!Files.exists(settings)) {
      Files.writeString(
          settings,
          """
          process.roles=broker,controller
          node.id=1
          listeners=PLAINTEXT://127.0.0.1:%1$s,CONTROLLER://127.0.0.1:%2$s
          controller.listener.names=CONTROLLER
          controller.quorum.voters=1@127.0.0.1:%2$s
          log.dirs=%3$s
          log.cleaner.dedupe.buffer.size=2097152
          """
              .formatted(port, controllerPort, folder.resolve("data")));
      Process format =
          java(
              List.of(
                  "kafka.tools.StorageTool",
                  "format",
                  "--cluster-id=" + Uuid.randomUuid(),
                  "--config",
                  settings.toString()));
      awaitSuccess(format);
    }
    serve(List.of("kafka.Kafka", settings.toString()));
    try (Admin admin = Admin.create(Map.of("bootstrap.servers", "127.0.0.1:" + port))) {
      admin.describeCluster().nodes().get();
    }
  }
}
