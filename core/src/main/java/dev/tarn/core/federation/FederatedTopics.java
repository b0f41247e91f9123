package dev.tarn.core.federation;

import dev.tarn.api.Change;
import dev.tarn.api.Name;
import dev.tarn.api.ObjectKind;
import dev.tarn.api.Page;
import dev.tarn.api.PageRequest;
import dev.tarn.api.topic.TopicDefinition;
import dev.tarn.api.topic.TopicInfo;
import dev.tarn.api.topic.Topics;
import dev.tarn.core.definitions.Description;
import dev.tarn.core.definitions.Names;
import dev.tarn.core.source.Found;
import dev.tarn.core.source.SourceTopics;
import dev.tarn.core.store.body.NoteBody;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A source's topics, with the comments that Tarn keeps for them. */
final class FederatedTopics implements Topics {
  private final SourceCall call;
  private final FederatedMembers<Map<String, String>, SourceTopics> topics;

  FederatedTopics(SourceCall call) {
    this.call = call;
    this.topics = new FederatedMembers<>(call, ObjectKind.TOPIC, call.source().topics());
  }

  @Override
  public TopicInfo create(Name name, TopicDefinition definition) {

    Names.checkNew(ObjectKind.TOPIC, name.last());

    return call.changing(
        ObjectKind.TOPIC,
        name,
        () -> {
          call.requireContainer(name.parent());
          topics.require().create(name, definition.properties());
          return commented(name, definition.comment());
        });
  }

  @Override
  public TopicInfo load(Name name) {
    return describe(name, topics.load(name));
  }

  @Override
  public Page<TopicInfo> list(Name schema, PageRequest page) {
    return SourceCall.described(
        names(schema, page),
        name -> topics.find(schema.child(name)).map(found -> describe(schema.child(name), found)));
  }

  @Override
  public Page<String> names(Name schema, PageRequest page) {
    return topics.names(schema, page);
  }

  @Override
  public TopicInfo alter(Name name, List<? extends Change> changes) {
    return call.changing(
        ObjectKind.TOPIC,
        name,
        () -> {
          TopicInfo topic = load(name);
          Description changed =
              new Description(name.last(), topic.comment(), topic.properties()).apply(changes);
          if (!changed.name().equals(name.last())) {
            throw call.lacks("way to rename a topic");
          }
          topics.require().alter(name, topic.properties(), changed.properties());
          return commented(name, changed.comment());
        });
  }

  @Override
  public void drop(Name name) {
    topics.existing(name).drop(name);
    call.notes().erase(ObjectKind.TOPIC, name);
  }

  private TopicInfo commented(Name name, @Nullable String comment) {
    call.notes().write(name, new NoteBody(ObjectKind.TOPIC, comment, Map.of()));
    return load(name);
  }

  private TopicInfo describe(Name name, Found<Map<String, String>> found) {
    return new TopicInfo(
        call.idOf(ObjectKind.TOPIC, name),
        name,
        call.notes().read(ObjectKind.TOPIC, name).comment(),
        found.definition(),
        call.auditOf(found));
  }
}
