package dev.tarn.api.topic;

import dev.tarn.api.Change;
import dev.tarn.api.Name;
import dev.tarn.api.Page;
import dev.tarn.api.PageRequest;
import java.util.List;

/** Operations on topics, whose names are a schema's name and one more part. */
public interface Topics {
  TopicInfo create(Name name, TopicDefinition definition);

  TopicInfo load(Name name);

  Page<TopicInfo> list(Name schema, PageRequest page);

  /** Like {@link #list}, but only each topic's own name, which costs far less. */
  Page<String> names(Name schema, PageRequest page);

  /** Changes a topic's comment or properties. A topic cannot be renamed. */
  TopicInfo alter(Name name, List<Change> changes);

  /** Drops a topic, with its messages. */
  void drop(Name name);
}
