package dev.tarn.acceptance.product;

import dev.tarn.acceptance.Server;
import java.util.List;
import java.util.regex.Pattern;

/** The simplest change that a server acknowledges, and the way to see whether it lasted. */
final class Catalogs {
  private static final String PATH = "/api/2.1/unity-catalog/catalogs";
  private static final Pattern NAME = Pattern.compile("\"name\":\"([^\"]+)\"");

  private Catalogs() {}

  static Server.Answer create(Server server, String name, String comment) {
    return server.post(PATH, "{\"name\":\"%s\",\"comment\":\"%s\"}".formatted(name, comment));
  }

  static List<String> names(Server server) {
    return NAME.matcher(server.get(PATH).body()).results().map(name -> name.group(1)).toList();
  }
}
