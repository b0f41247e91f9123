/** What all protocols share: guards, limits, threads, and the way errors are rendered. */
@NullMarked
package dev.tarn.server.http;

import org.jspecify.annotations.NullMarked;
