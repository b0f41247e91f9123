package dev.tarn.server.http;

import dev.tarn.api.error.UnavailableException;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/**
 * The memory of all requests' bodies together, in three parts. It is used on the event loop only.
 *
 * <p>A light body is read before its caller is known, into the lobby. When that is full, the body
 * that has been unfinished for longest makes way, so those who stall crowd out only each other. A
 * heavy body is read only once its caller's token is found good. It takes room for its bytes before
 * they come, and room for what they will be parsed into before it is handed to a worker.
 */
final class Bodies {
  static final int MAX_BYTES = 16 << 20;

  private static final String NO_ROOM =
      "The server has no room for this request's body beside those in hand. Try again shortly.";

  /** Each holds what its connection had read when it was paused. */
  private static final int MAX_WAITING = 64;

  /** More than an upload's rows and its writers' buffers come to, however large the heap. */
  private static final long UPLOAD_BYTES = 768L << 20;

  private final HttpLimits limits;
  private final Budget raw;
  private final Budget parsed;
  private final long lobbySize;
  private long lobbyTaken;

  /** Oldest first. */
  private final Set<BodyReader> unfinished = new LinkedHashSet<>();

  Bodies(HttpLimits limits) {
    this.limits = limits;
    this.lobbySize = limits.heap() / 16;
    this.raw = new Budget(Math.max(MAX_BYTES, limits.heap() / 8), MAX_WAITING, NO_ROOM);
    this.parsed = new Budget(limits.heap() / 3, MAX_WAITING, NO_ROOM);
  }

  HttpLimits limits() {
    return limits;
  }

  Budget raw() {
    return raw;
  }

  Budget parsed() {
    return parsed;
  }

  /** What a file may take once it is unpacked and read as rows, which its size does not tell. */
  long uploadWeight() {
    return Math.min(UPLOAD_BYTES, parsed.capacity() * 2 / 3);
  }

  void began(BodyReader reader) {
    unfinished.add(reader);
  }

  void ended(BodyReader reader) {
    unfinished.remove(reader);
  }

  /** Takes room in the lobby. That may turn out any unfinished body, the one that asks too. */
  void enterLobby(long bytes) {
    lobbyTaken += bytes;
    while (lobbyTaken > lobbySize) {
      unfinished.stream()
          .filter(BodyReader::isInLobby)
          .findFirst()
          .orElseThrow()
          .refuse(new UnavailableException(NO_ROOM));
    }
  }

  void leaveLobby(long bytes) {
    lobbyTaken -= bytes;
  }

  void refuseOverdue() {
    List.copyOf(unfinished).forEach(BodyReader::refuseIfOverdue);
  }
}
