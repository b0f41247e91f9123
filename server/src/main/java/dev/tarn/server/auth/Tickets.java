package dev.tarn.server.auth;

import dev.tarn.api.error.UnauthenticatedException;
import dev.tarn.core.objects.Caller;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;

/**
 * Secrets by which a worker acts for a caller during one task, so that it never holds a token. They
 * are kept in memory, so they end with the server.
 */
public final class Tickets {
  private final Map<String, Caller> callers = new ConcurrentHashMap<>();

  public String issue(Caller caller) {
    String ticket = UUID.randomUUID().toString();
    callers.put(ticket, caller);
    return ticket;
  }

  public void revoke(String ticket) {
    callers.remove(ticket);
  }

  boolean has(String ticket) {
    return callers.containsKey(ticket);
  }

  public Caller caller(String ticket) {
    Caller caller = callers.get(ticket);
    if (caller == null) {
      throw new UnauthenticatedException("This port is only for the server's own workers.");
    }
    return caller;
  }
}
