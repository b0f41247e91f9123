package dev.tarn.client;

import dev.tarn.api.Change;
import dev.tarn.api.Name;
import dev.tarn.api.Page;
import dev.tarn.api.PageRequest;
import dev.tarn.api.topic.TopicDefinition;
import dev.tarn.api.topic.TopicInfo;
import dev.tarn.api.topic.Topics;
import java.util.List;
import java.util.Map;

/** Topics on a server. */
record RemoteTopics(Resource<TopicInfo> resource) implements Topics {
  @Override
  public TopicInfo create(Name name, TopicDefinition definition) {
    return resource.change(name, "create", definition);
  }

  @Override
  public TopicInfo load(Name name) {
    return resource.load(name);
  }

  @Override
  public Page<TopicInfo> list(Name schema, PageRequest page) {
    return resource.list(schema, page);
  }

  @Override
  public Page<String> names(Name schema, PageRequest page) {
    return resource.names(schema, page);
  }

  @Override
  public TopicInfo alter(Name name, List<Change> changes) {
    return resource.alter(name, changes);
  }

  @Override
  public void drop(Name name) {
    resource.run(name, "drop", Map.of());
  }
}
