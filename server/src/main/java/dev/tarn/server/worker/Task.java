package dev.tarn.server.worker;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;

/** The server's side of a piece of work. The worker's side is an {@link Assignment}. */
public interface Task {
  /** Whose it is. Users take turns. */
  String user();

  /** What the worker is to do. It is asked for once a worker is free. */
  JsonNode request();

  /** Takes a part of the output. The worker waits meanwhile, and is stopped if this fails. */
  void receive(byte[] output) throws IOException;

  /** Answers {@link Assignment#ask}, which throws any {@code TarnException} that this does. */
  JsonNode answer(JsonNode question);
}
