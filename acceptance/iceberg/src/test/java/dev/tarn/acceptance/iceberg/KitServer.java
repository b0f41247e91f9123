package dev.tarn.acceptance.iceberg;

import dev.tarn.acceptance.SharedServer;
import java.io.IOException;
import org.junit.jupiter.api.extension.AfterAllCallback;
import org.junit.jupiter.api.extension.BeforeAllCallback;
import org.junit.jupiter.api.extension.ExtensionContext;

/**
 * A server for one class of the compatibility kit, which takes its settings from system properties.
 */
final class KitServer implements BeforeAllCallback, AfterAllCallback {
  private final SharedServer shared = new SharedServer();

  @Override
  public void beforeAll(ExtensionContext context) throws IOException {
    shared.beforeAll(context);
    System.setProperty("uri", shared.url() + "/iceberg");
    System.setProperty("warehouse", "main");
    System.setProperty("rck.requires-namespace-create", "true");
    System.setProperty("rck.supports-names-with-dot", "true");
  }

  @Override
  public void afterAll(ExtensionContext context) throws IOException {
    shared.afterAll(context);
  }
}
