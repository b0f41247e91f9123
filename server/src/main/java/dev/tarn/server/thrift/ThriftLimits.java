package dev.tarn.server.thrift;

import java.time.Duration;

/**
 * What clients may cost a server in memory and in time.
 *
 * @param messageBytes the size of one message
 * @param sharedBytes the size of all the large messages that are in hand at once
 * @param stall how long a client may take to sign in, and to send or take a small message
 * @param idle how long a connection may wait for its next call
 */
public record ThriftLimits(
    int connections, int messageBytes, int sharedBytes, Duration stall, Duration idle) {
  /** The entries of one list or map. */
  static final int CONTAINER_SIZE = 500_000;

  /** So much of a message is its connection's own, and needs no share. */
  static final int SMALL_BYTES = 16 << 10;

  /** The least rate at which a message must come, and an answer be taken. */
  static final int BYTES_PER_SECOND = 16 << 10;

  /** A message takes up to this many times its size once it is read. */
  private static final int EXPANSION = 8;

  /** Engines hold a connection for their whole life, and some log a stack trace if it is closed. */
  public static ThriftLimits forThisHeap() {
    long heap = Runtime.getRuntime().maxMemory();
    int shared = (int) Math.min(heap / 4 / EXPANSION, 256 << 20);
    return new ThriftLimits(
        (int) Math.min(heap >> 20, 2048),
        Math.min(shared, 16 << 20),
        shared,
        Duration.ofSeconds(20),
        Duration.ofHours(1));
  }
}
