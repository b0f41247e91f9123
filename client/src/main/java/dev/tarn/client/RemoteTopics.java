package dev.tarn.client;

import dev.tarn.api.Change;
import dev.tarn.api.topic.TopicDefinition;
import dev.tarn.api.topic.TopicInfo;
import dev.tarn.api.topic.Topics;

/** Topics on a server. */
final class RemoteTopics extends RemoteMembers<TopicDefinition, TopicInfo, Change>
    implements Topics {
  RemoteTopics(Transport transport) {
    super(transport, "topics", TopicInfo.class);
  }
}
