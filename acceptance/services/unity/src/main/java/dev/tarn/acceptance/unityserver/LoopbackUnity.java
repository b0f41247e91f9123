package dev.tarn.acceptance.unityserver;

import io.unitycatalog.server.UnityCatalogServer;
import io.unitycatalog.server.utils.ServerProperties;
import java.util.Properties;

/** Unity Catalog's server, without the proxy that its own launcher opens on every interface. */
public final class LoopbackUnity {

  private LoopbackUnity() {}

  /** Takes a port. An administrator's token is written to {@code etc/conf/token.txt}. */
  public static void main(String[] arguments) {
    Properties settings = new Properties();
    settings.setProperty("server.env", "test");
    settings.setProperty("server.authorization", "enable");
    UnityCatalogServer.builder()
        .port(Integer.parseInt(arguments[0]))
        .serverProperties(new ServerProperties(settings))
        .build()
        .start();
  }
}
