package dev.tarn.server.protocol.iceberg;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tarn.server.TestServer;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class NamespaceLocationTest {
  @Test
  void aNamespaceShowsTheNearestStorageRootAsItsLocation(@TempDir Path folder) {
    try (TestServer server = new TestServer(folder.resolve("data"))) {
      String root = "file://" + folder.resolve("root");
      String namespaces = "/iceberg/v1/sales/namespaces";
      server.ok(
          "POST /api/2.1/unity-catalog/catalogs", "{'name':'sales','storage_root':'" + root + "'}");
      server.ok("POST " + namespaces, "{'namespace':['plain']}");
      server.ok(
          "POST " + namespaces,
          "{'namespace':['own'],'properties':{'location':'" + root + "/own'}}");
      server.ok("POST " + namespaces, "{'namespace':['own','inner']}");

      assertThat(server.ok("GET " + namespaces + "/plain").text("/properties/location"))
          .isEqualTo(root);
      assertThat(server.ok("GET " + namespaces + "/own%1Finner").text("/properties/location"))
          .isEqualTo(root + "/own");
      assertThat(server.ok("GET /iceberg/v1/main/namespaces/default").text("/properties/location"))
          .endsWith("/warehouse/managed");
    }
  }
}
