package dev.tarn.acceptance.product;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tarn.acceptance.Server;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;

/** Clients that create catalogs side by side, until their server goes away. */
final class Writers {
  private static final int CLIENTS = 8;
  private static final int UNDER_WAY = 100;

  private final Set<String> acknowledged = ConcurrentHashMap.newKeySet();
  private final CompletableFuture<Void> underWay = new CompletableFuture<>();
  private final List<CompletableFuture<Void>> clients;

  private Writers(Server server) {
    clients =
        Stream.generate(
                () ->
                    CompletableFuture.runAsync(
                        () -> write(server), task -> new Thread(task).start()))
            .limit(CLIENTS)
            .toList();
  }

  /** Returns once many writes have been acknowledged, and more are in flight. */
  static Writers start(Server server) {
    Writers writers = new Writers(server);
    writers.underWay.join();
    return writers;
  }

  /** Waits for the clients to lose their server, and returns the names that it acknowledged. */
  Set<String> acknowledged() {
    clients.forEach(CompletableFuture::join);
    assertThat(acknowledged).hasSizeGreaterThanOrEqualTo(UNDER_WAY);
    return acknowledged;
  }

  private void write(Server server) {
    try {
      while (true) {
        String name = UUID.randomUUID().toString();
        Server.Answer answer = Catalogs.create(server, name, "");
        if (answer.status() == 503) {
          return;
        }
        assertThat(answer.status()).as(answer.body()).isEqualTo(200);
        acknowledged.add(name);
        if (acknowledged.size() >= UNDER_WAY) {
          underWay.complete(null);
        }
      }
    } catch (UncheckedIOException e) {
      // The server has gone, as the test meant it to.
    } finally {
      underWay.complete(null);
    }
  }
}
