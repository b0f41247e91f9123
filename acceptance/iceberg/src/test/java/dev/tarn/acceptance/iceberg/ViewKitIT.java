package dev.tarn.acceptance.iceberg;

import org.apache.iceberg.rest.RESTCompatibilityKitViewCatalogTests;
import org.junit.jupiter.api.extension.RegisterExtension;

/** The view half of Iceberg's REST Compatibility Kit. */
class ViewKitIT extends RESTCompatibilityKitViewCatalogTests {
  @RegisterExtension static final KitServer SERVER = new KitServer();
}
