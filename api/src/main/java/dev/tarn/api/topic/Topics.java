package dev.tarn.api.topic;

import dev.tarn.api.Change;
import dev.tarn.api.Members;

/** Operations on topics. A topic cannot be renamed, and its messages are dropped with it. */
public interface Topics extends Members<TopicDefinition, TopicInfo, Change> {}
