/** Kafka clusters, whose topics are all in the schema {@code default}. */
@NullMarked
package dev.tarn.providers.kafka;

import org.jspecify.annotations.NullMarked;
