package dev.tarn.core.topics;

import dev.tarn.api.Change;
import dev.tarn.api.Name;
import dev.tarn.api.ObjectKind;
import dev.tarn.api.topic.TopicDefinition;
import dev.tarn.api.topic.TopicInfo;
import dev.tarn.api.topic.Topics;
import dev.tarn.core.definitions.Limits;
import dev.tarn.core.members.ProvidedMemberRules;

/** What holds for topics whatever their provider. */
public final class TopicRules extends ProvidedMemberRules<TopicDefinition, TopicInfo, Change>
    implements Topics {

  public TopicRules(Parts parts) {
    super(parts, ObjectKind.TOPIC);
  }

  @Override
  protected Topics provided(Name within) {
    return providers.of(within).topics();
  }

  @Override
  protected void check(Name name, TopicDefinition definition) {
    Limits.check(definition.comment(), definition.properties());
  }
}
