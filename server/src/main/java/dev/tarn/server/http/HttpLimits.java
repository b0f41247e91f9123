package dev.tarn.server.http;

import java.time.Duration;

/**
 * What clients may cost a server in memory and in time.
 *
 * @param heap the bytes of which bodies and connections get their parts
 * @param stall how long a new connection may take over its first headers, and a body may pause
 * @param idle how long a connection may wait for its next request's headers
 */
record HttpLimits(long heap, Duration stall, Duration idle) {
  /** The least rate at which a body must come, and an answer be taken. */
  private static final long BYTES_PER_SECOND = 16 << 10;

  /** Load balancers commonly keep an idle connection for a minute, and must be first to close. */
  static HttpLimits forThisHeap() {
    return new HttpLimits(
        Runtime.getRuntime().maxMemory(), Duration.ofSeconds(20), Duration.ofSeconds(75));
  }

  /** The time that the slowest client may take for so many bytes. */
  static Duration timeFor(long bytes) {
    return Duration.ofMillis(bytes * 1000 / BYTES_PER_SECOND);
  }
}
