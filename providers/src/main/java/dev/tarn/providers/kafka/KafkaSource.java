package dev.tarn.providers.kafka;

import dev.tarn.api.Name;
import dev.tarn.api.SchemaDefinition;
import dev.tarn.api.error.UnsupportedException;
import dev.tarn.core.source.Found;
import dev.tarn.core.source.Source;
import dev.tarn.core.source.SourceSchemas;
import dev.tarn.core.source.SourceTopics;
import dev.tarn.providers.source.Timeouts;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.AdminClientConfig;

/** One cluster. */
record KafkaSource(Admin admin) implements Source {
  static final String SCHEMA = "default";

  static Source open(Map<String, String> settings) {
    String timeout = Integer.toString(Timeouts.CONNECT_SECONDS * 1000);
    Map<String, Object> all = new HashMap<>(settings);
    all.putIfAbsent(
        AdminClientConfig.DEFAULT_API_TIMEOUT_MS_CONFIG,
        all.getOrDefault(AdminClientConfig.REQUEST_TIMEOUT_MS_CONFIG, timeout));
    all.putIfAbsent(
        AdminClientConfig.REQUEST_TIMEOUT_MS_CONFIG,
        all.get(AdminClientConfig.DEFAULT_API_TIMEOUT_MS_CONFIG));
    all.put(AdminClientConfig.METRIC_REPORTER_CLASSES_CONFIG, "");
    return new KafkaSource(Admin.create(all));
  }

  @Override
  public SourceSchemas schemas() {
    return new OnlySchema();
  }

  @Override
  public Optional<SourceTopics> topics() {
    return Optional.of(new KafkaTopics(admin));
  }

  @Override
  public void probe(Name catalog) {
    new KafkaTopics(admin).names(catalog.child(SCHEMA));
  }

  @Override
  public void close() {
    admin.close(Duration.ofSeconds(1));
  }

  private static final class OnlySchema implements SourceSchemas {
    @Override
    public boolean keepsComments() {
      return false;
    }

    @Override
    public boolean keepsProperties() {
      return false;
    }

    @Override
    public Set<String> builtIn() {
      return Set.of(SCHEMA);
    }

    @Override
    public List<String> names(Name catalog) {
      return List.of(SCHEMA);
    }

    @Override
    public Optional<Found<SchemaDefinition>> find(Name name) {
      return name.last().equals(SCHEMA)
          ? Optional.of(Found.of(SchemaDefinition.empty()))
          : Optional.empty();
    }

    @Override
    public void create(Name name, SchemaDefinition definition) {
      throw fixed(name);
    }

    @Override
    public void alter(Name name, SchemaDefinition before, SchemaDefinition after) {
      throw fixed(name);
    }

    @Override
    public void drop(Name name, boolean cascade) {
      throw fixed(name);
    }

    private static UnsupportedException fixed(Name name) {
      return new UnsupportedException(
          "The kafka catalog %s always has the one schema '%s', which holds all its topics."
              .formatted(name.prefix(2).display(), SCHEMA));
    }
  }
}
