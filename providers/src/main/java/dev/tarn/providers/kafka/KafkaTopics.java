package dev.tarn.providers.kafka;

import static java.util.Objects.requireNonNullElse;

import dev.tarn.api.Name;
import dev.tarn.api.ObjectKind;
import dev.tarn.api.error.AlreadyExistsException;
import dev.tarn.api.error.ForbiddenException;
import dev.tarn.api.error.InvalidArgumentException;
import dev.tarn.api.error.NotFoundException;
import dev.tarn.api.error.UnavailableException;
import dev.tarn.core.source.Found;
import dev.tarn.core.source.SourceTopics;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.AlterConfigOp;
import org.apache.kafka.clients.admin.AlterConfigsOptions;
import org.apache.kafka.clients.admin.ConfigEntry;
import org.apache.kafka.clients.admin.CreatePartitionsOptions;
import org.apache.kafka.clients.admin.NewPartitions;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.admin.TopicDescription;
import org.apache.kafka.common.KafkaFuture;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.common.config.ConfigResource;
import org.apache.kafka.common.errors.AuthenticationException;
import org.apache.kafka.common.errors.AuthorizationException;
import org.apache.kafka.common.errors.InvalidConfigurationException;
import org.apache.kafka.common.errors.InvalidPartitionsException;
import org.apache.kafka.common.errors.InvalidReplicationFactorException;
import org.apache.kafka.common.errors.InvalidRequestException;
import org.apache.kafka.common.errors.InvalidTopicException;
import org.apache.kafka.common.errors.PolicyViolationException;
import org.apache.kafka.common.errors.TopicDeletionDisabledException;
import org.apache.kafka.common.errors.TopicExistsException;
import org.apache.kafka.common.errors.UnknownTopicOrPartitionException;

/** A cluster's topics. Their properties are their two counts and the settings made on them. */
record KafkaTopics(Admin admin) implements SourceTopics {
  private static final String PARTITIONS = "partition-count";
  private static final String REPLICAS = "replication-factor";
  private static final Pattern NAME = Pattern.compile("(?!\\.\\.?$)[\\w.-]{1,249}");
  private static final Duration POLL = Duration.ofMillis(20);
  private static final int POLLS = 150;

  @Override
  public List<String> names(Name schema) {
    return List.copyOf(await(schema, admin.listTopics().names()));
  }

  @Override
  public Optional<Found<Map<String, String>>> find(Name name) {
    if (!name.parent().last().equals(KafkaSource.SCHEMA) || !NAME.matcher(name.last()).matches()) {
      return Optional.empty();
    }
    try {
      TopicDescription topic =
          await(name, admin.describeTopics(List.of(name.last())).allTopicNames())
              .values()
              .iterator()
              .next();
      Map<String, String> properties = new TreeMap<>();
      await(name, admin.describeConfigs(List.of(resource(name))).all()).values().stream()
          .flatMap(config -> config.entries().stream())
          .filter(
              entry ->
                  entry.source() == ConfigEntry.ConfigSource.DYNAMIC_TOPIC_CONFIG
                      && entry.value() != null)
          .forEach(entry -> properties.put(entry.name(), entry.value()));
      properties.put(PARTITIONS, Integer.toString(topic.partitions().size()));
      properties.put(REPLICAS, Integer.toString(topic.partitions().get(0).replicas().size()));
      return Optional.of(
          Found.of(properties)
              .withId(Uuid.ZERO_UUID.equals(topic.topicId()) ? null : topic.topicId().toString()));
    } catch (NotFoundException e) {
      return Optional.empty();
    }
  }

  @Override
  public void create(Name name, Map<String, String> properties) {
    NewTopic topic =
        new NewTopic(
            name.last(),
            count(properties, PARTITIONS),
            count(properties, REPLICAS).map(Integer::shortValue));
    await(name, admin.createTopics(List.of(topic.configs(settings(properties)))).all());
    settle(() -> exists(name));
  }

  @Override
  public void alter(Name name, Map<String, String> before, Map<String, String> after) {
    if (count(after, REPLICAS).isPresent()
        && !count(after, REPLICAS).equals(count(before, REPLICAS))) {
      throw new InvalidArgumentException(
          "The '%s' of %s cannot be changed here. Reassign its partitions in Kafka."
              .formatted(REPLICAS, name.display()));
    }
    Map<String, String> settings = settings(after);
    List<AlterConfigOp> edits = new ArrayList<>();
    settings(before).keySet().stream()
        .filter(key -> !settings.containsKey(key))
        .forEach(
            key ->
                edits.add(
                    new AlterConfigOp(new ConfigEntry(key, null), AlterConfigOp.OpType.DELETE)));
    settings.forEach(
        (key, value) -> {
          if (!value.equals(before.get(key))) {
            edits.add(new AlterConfigOp(new ConfigEntry(key, value), AlterConfigOp.OpType.SET));
          }
        });
    Optional<Integer> partitions =
        count(after, PARTITIONS)
            .filter(count -> !Optional.of(count).equals(count(before, PARTITIONS)));
    // These are two requests, so both are tried out before either is made.
    for (boolean trial : List.of(true, false)) {
      if (!edits.isEmpty()) {
        await(
            name,
            admin
                .incrementalAlterConfigs(
                    Map.of(resource(name), edits), new AlterConfigsOptions().validateOnly(trial))
                .all());
      }
      partitions.ifPresent(
          count ->
              await(
                  name,
                  admin
                      .createPartitions(
                          Map.of(name.last(), NewPartitions.increaseTo(count)),
                          new CreatePartitionsOptions().validateOnly(trial))
                      .all()));
    }
    settle(
        () ->
            find(name)
                .map(Found::definition)
                .filter(
                    now ->
                        settings(now).equals(settings)
                            && (partitions.isEmpty() || partitions.equals(count(now, PARTITIONS))))
                .isPresent());
  }

  @Override
  public void drop(Name name) {
    await(name, admin.deleteTopics(List.of(name.last())).all());
    settle(() -> !exists(name));
  }

  /** The controller acknowledges a change before the brokers, which answer reads, know of it. */
  private static void settle(BooleanSupplier visible) {
    for (int i = 0; i < POLLS && !visible.getAsBoolean(); i++) {
      LockSupport.parkNanos(POLL.toNanos());
    }
  }

  private static Map<String, String> settings(Map<String, String> properties) {
    Map<String, String> settings = new HashMap<>(properties);
    settings.keySet().removeAll(Set.of(PARTITIONS, REPLICAS));
    return settings;
  }

  private static Optional<Integer> count(Map<String, String> properties, String key) {
    String value = properties.get(key);
    if (value != null
        && !(value.matches("[1-9]\\d{0,4}") && Integer.parseInt(value) <= Short.MAX_VALUE)) {
      throw new InvalidArgumentException(
          "A topic's '%s' must be a number from 1 to %s, not '%s'."
              .formatted(key, Short.MAX_VALUE, value));
    }
    return Optional.ofNullable(value).map(Integer::valueOf);
  }

  private static ConfigResource resource(Name name) {
    return new ConfigResource(ConfigResource.Type.TOPIC, name.last());
  }

  private static <T> T await(Name name, KafkaFuture<T> answer) {
    try {
      return answer.get();
    } catch (ExecutionException e) {
      throw explain(name, requireNonNullElse(e.getCause(), e));
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new UnavailableException("The call to Kafka was interrupted.", e);
    }
  }

  private static RuntimeException explain(Name name, Throwable cause) {
    if (cause instanceof UnknownTopicOrPartitionException) {
      return new NotFoundException(ObjectKind.TOPIC, name);
    }
    if (cause instanceof TopicExistsException) {
      return new AlreadyExistsException(ObjectKind.TOPIC, name);
    }
    String refusal = "Kafka refuses this for %s: %s".formatted(name.display(), cause.getMessage());
    if (cause instanceof AuthorizationException
        || cause instanceof TopicDeletionDisabledException) {
      return new ForbiddenException(refusal, cause);
    }
    // A failure to log in is one of Kafka's invalid configurations too, but not the caller's.
    boolean mistake =
        !(cause instanceof AuthenticationException)
            && Stream.of(
                    InvalidConfigurationException.class,
                    InvalidPartitionsException.class,
                    InvalidReplicationFactorException.class,
                    InvalidRequestException.class,
                    InvalidTopicException.class,
                    PolicyViolationException.class)
                .anyMatch(type -> type.isInstance(cause));
    return mistake
        ? new InvalidArgumentException(refusal, cause)
        : new IllegalStateException(cause);
  }
}
