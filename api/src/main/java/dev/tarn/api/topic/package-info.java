/** Topics: the streams of a MESSAGING catalog. */
@NullMarked
package dev.tarn.api.topic;

import org.jspecify.annotations.NullMarked;
