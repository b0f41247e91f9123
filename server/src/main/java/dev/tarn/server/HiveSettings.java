package dev.tarn.server;

import dev.tarn.api.Name;
import dev.tarn.api.Tarn;
import dev.tarn.api.error.InvalidArgumentException;
import dev.tarn.core.objects.Caller;
import dev.tarn.server.http.Networks;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The Hive Metastore endpoint.
 *
 * @param port 0 for any free port
 * @param user whom the {@code clients} act as when they send no token
 */
public record HiveSettings(int port, Name catalog, @Nullable String user, Networks clients) {
  static final String PORT = "hive-port";
  static final List<String> KEYS = List.of(PORT, "hive-catalog", "hive-user", "hive-clients");

  static HiveSettings of(int port, Map<String, String> given, boolean auth, boolean tls) {
    String user = given.get("hive-user");
    Networks clients = Networks.parse("hive-clients", given.getOrDefault("hive-clients", ""));
    if ((user == null) != clients.equals(Networks.NONE) || (user != null && !auth)) {
      throw new InvalidArgumentException(
          "The settings hive-user and hive-clients go together, and with --auth.");
    }
    if (user != null && (user.isBlank() || Caller.isReserved(user))) {
      throw new InvalidArgumentException(
          "hive-user cannot be '%s'. Create a user, and grant it only what Hive's clients need."
              .formatted(user));
    }
    if (auth && user == null && !tls) {
      throw new InvalidArgumentException(
          "With --auth, the Hive port must know who is calling. Set tls-cert and tls-key so that clients can send tokens, or hive-user and hive-clients so that listed addresses act as one user.");
    }
    return new HiveSettings(
        port, catalog(given.getOrDefault("hive-catalog", "main")), user, clients);
  }

  private static Name catalog(String text) {
    Name name = Name.parse(text);
    if (name.size() > 2) {
      throw new InvalidArgumentException(
          "hive-catalog is catalog or metalake.catalog, not '" + text + "'.");
    }
    return name.size() == 2 ? name : Name.of(Tarn.DEFAULT_METALAKE, name.last());
  }
}
