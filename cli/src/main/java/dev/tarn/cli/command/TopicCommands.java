package dev.tarn.cli.command;

import dev.tarn.api.Name;
import dev.tarn.api.ObjectKind;
import dev.tarn.api.topic.TopicDefinition;
import dev.tarn.api.topic.TopicInfo;
import dev.tarn.cli.console.Console;
import dev.tarn.cli.output.Presentation;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

/** The {@code topic} commands. */
@Command(
    name = "topic",
    description = "Create, list, get, update and delete a Kafka catalog's topics.")
public final class TopicCommands {
  private final Console console;

  public TopicCommands(Console console) {
    this.console = console;
  }

  @Command(
      description =
          "Create a topic. Its properties are partition-count, replication-factor and Kafka's topic settings.")
  void create(@Mixin Names.OfTopic name, @Mixin Description description, @Mixin SharedFlags flags) {
    Name topic = name.in(flags.metalake());
    TopicDefinition definition =
        new TopicDefinition(description.comment(), description.properties());
    flags.run(console, tarn -> print(tarn.topics().create(topic, definition), flags));
  }

  @Command(description = "List the topics of a schema.")
  void list(@Mixin Names.OfListedSchema schema, @Mixin Paging paging, @Mixin SharedFlags flags) {
    flags.run(
        console,
        tarn -> {
          List<TopicInfo> topics =
              paging.fetch(page -> tarn.topics().list(schema.in(flags.metalake()), page), console);
          flags.printer(console).printAll(Presentation.TOPIC, topics);
        });
  }

  @Command(description = "Show a topic and its settings.")
  void get(@Mixin Names.OfTopic name, @Mixin SharedFlags flags) {
    flags.run(console, tarn -> print(tarn.topics().load(name.in(flags.metalake())), flags));
  }

  @Command(description = "Replace a topic's comment or settings.")
  void update(@Mixin Names.OfTopic name, @Mixin Update update, @Mixin SharedFlags flags) {
    flags.run(
        console,
        tarn -> print(tarn.topics().alter(name.in(flags.metalake()), update.changes()), flags));
  }

  @Command(description = "Delete a topic, with its messages.")
  void delete(
      @Mixin Names.OfTopic name, @Mixin Confirmation confirmation, @Mixin SharedFlags flags) {
    Name topic = name.in(flags.metalake());
    confirmation.require(ObjectKind.TOPIC, topic, "its messages", console);
    flags.drop(console, ObjectKind.TOPIC, topic, tarn -> tarn.topics().drop(topic));
  }

  private void print(TopicInfo topic, SharedFlags flags) {
    flags.printer(console).print(Presentation.TOPIC, topic);
  }
}
