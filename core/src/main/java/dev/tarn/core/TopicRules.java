package dev.tarn.core;

import dev.tarn.api.Change;
import dev.tarn.api.Name;
import dev.tarn.api.Page;
import dev.tarn.api.PageRequest;
import dev.tarn.api.topic.TopicDefinition;
import dev.tarn.api.topic.TopicInfo;
import dev.tarn.api.topic.Topics;
import java.util.List;

/** Hands an operation on topics to their catalog's provider. */
record TopicRules(Router router) implements Topics {
  @Override
  public TopicInfo create(Name name, TopicDefinition definition) {
    return router.topics(name).create(name, definition);
  }

  @Override
  public TopicInfo load(Name name) {
    return router.topics(name).load(name);
  }

  @Override
  public Page<TopicInfo> list(Name schema, PageRequest page) {
    return router.topics(schema).list(schema, page);
  }

  @Override
  public Page<String> names(Name schema, PageRequest page) {
    return router.topics(schema).names(schema, page);
  }

  @Override
  public TopicInfo alter(Name name, List<Change> changes) {
    return router.topics(name).alter(name, changes);
  }

  @Override
  public void drop(Name name) {
    router.topics(name).drop(name);
  }
}
