package dev.tarn.acceptance.providers;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tarn.acceptance.Patience;
import dev.tarn.api.CatalogDefinition;
import dev.tarn.api.Change;
import dev.tarn.api.Name;
import dev.tarn.api.ObjectKind;
import dev.tarn.api.topic.TopicDefinition;
import dev.tarn.api.type.Type;
import java.time.Duration;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.Config;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.common.config.ConfigResource;
import org.junit.jupiter.api.Test;

class KafkaIT extends ProviderContract {
  private Admin admin;

  @Override
  CatalogDefinition define() {
    return Definitions.kafka();
  }

  @Override
  Peer connect() {
    admin = SharedServers.KAFKA.client();
    return new KafkaPeer(admin);
  }

  @Override
  Set<Feature> features() {
    return EnumSet.of(Feature.TOPICS);
  }

  @Override
  Map<Type, String> types() {
    return Map.of();
  }

  @Test
  void aTopicWithDotsListsLoadsAndTakesTags() throws Exception {
    peer.createMember("default", "app.events", "");

    assertThat(SharedServers.SERVER.get(route() + "/topics").body()).contains("\"app.events\"");
    assertThat(SharedServers.SERVER.get(route() + "/topics/app.events").body())
        .contains("\"partition-count\":\"1\"");
    assertThat(
            SharedServers.SERVER.post(route() + "/topics", "{\"name\": \"app.errors\"}").status())
        .isEqualTo(200);
    assertThat(peer.members("default")).contains("app.errors");
    assertTakesATag(ObjectKind.TOPIC, schema.child("app.events"));
  }

  @Test
  void partitionsAndSettingsChangeTogetherOrNotAtAll() throws Exception {
    Name orders = schema.child("orders");
    tarn.topics()
        .create(
            orders,
            new TopicDefinition(null, Map.of("partition-count", "2", "retention.ms", "1000")));
    tarn.topics()
        .alter(
            orders,
            List.of(
                Change.setProperty("partition-count", "3"),
                Change.removeProperty("retention.ms"),
                Change.setProperty("cleanup.policy", "compact")));
    assertRefused(
        () ->
            tarn.topics()
                .alter(
                    orders,
                    List.of(
                        Change.setProperty("retention.ms", "5"),
                        Change.setProperty("partition-count", "1"))));
    assertRefused(
        () ->
            tarn.topics()
                .alter(
                    orders,
                    List.of(
                        Change.setProperty("partition-count", "4"),
                        Change.setProperty("nonesuch", "1"))));

    ConfigResource resource = new ConfigResource(ConfigResource.Type.TOPIC, "orders");
    Config settings = admin.describeConfigs(List.of(resource)).all().get().get(resource);
    assertThat(settings.get("cleanup.policy").value()).isEqualTo("compact");
    assertThat(settings.get("retention.ms").isDefault()).isTrue();
    assertThat(
            admin
                .describeTopics(List.of("orders"))
                .allTopicNames()
                .get()
                .get("orders")
                .partitions())
        .hasSize(3);
  }

  @Test
  void whatKafkaRefusesIsTheCallersMistake() {
    assertRefused(
        () -> tarn.topics().create(schema.child("no spaces"), new TopicDefinition(null, Map.of())));
    assertRefused(
        () ->
            tarn.topics()
                .create(
                    schema.child("thrice"),
                    new TopicDefinition(null, Map.of("replication-factor", "3"))));
    assertRefused(
        () ->
            tarn.topics()
                .create(
                    schema.child("many"),
                    new TopicDefinition(null, Map.of("partition-count", "many"))));
  }

  private record KafkaPeer(Admin admin) implements Peer {
    @Override
    public List<String> schemas() {
      return List.of();
    }

    @Override
    public List<String> members(String schema) {
      return List.copyOf(
          admin.listTopics().names().toCompletionStage().toCompletableFuture().join());
    }

    @Override
    public void createMember(String schema, String name, String column) throws Exception {
      admin.createTopics(List.of(new NewTopic(name, 1, (short) 1))).all().get();
      // The broker learns of it a moment after the controller.
      assertThat(Patience.await(Duration.ofMillis(10), () -> members(schema).contains(name)))
          .isTrue();
    }

    @Override
    public void close() {
      admin.close();
    }
  }
}
