package dev.tarn.core;

import dev.tarn.api.Change;
import dev.tarn.api.Name;
import dev.tarn.api.ObjectKind;
import dev.tarn.api.topic.TopicDefinition;
import dev.tarn.api.topic.TopicInfo;
import dev.tarn.api.topic.Topics;

/** What holds for topics whatever their provider. */
final class TopicRules extends MemberRules<TopicDefinition, TopicInfo, Change> implements Topics {
  TopicRules(Router router) {
    super(router, ObjectKind.TOPIC);
  }

  @Override
  Topics provided(Name within) {
    return router.topics(within);
  }

  @Override
  void check(Name name, TopicDefinition definition) {
    Limits.check(definition.comment(), definition.properties());
  }
}
