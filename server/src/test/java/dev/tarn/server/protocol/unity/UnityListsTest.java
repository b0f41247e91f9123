package dev.tarn.server.protocol.unity;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tarn.api.Name;
import dev.tarn.api.Tarn;
import dev.tarn.api.model.ModelDefinition;
import dev.tarn.api.table.TableDefinition;
import dev.tarn.api.type.Type;
import dev.tarn.server.TestServer;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The lists that run across schemas. */
class UnityListsTest {
  private static final String UNITY = "/api/2.1/unity-catalog";

  @TempDir Path data;

  @Test
  void pagesCrossSchemasAndPatternsSelect() {
    try (TestServer server = new TestServer(data)) {
      Tarn tarn = Tarn.connect(server.url());
      for (String name : List.of("a.x1", "a.x2", "a.y1", "b.x1", "default.x3")) {
        Name member = Name.parse("default.main." + name);
        tarn.catalog("main").createDatabase(member.parent().last(), true);
        tarn.tables()
            .create(member, TableDefinition.newBuilder("csv").column("id", Type.INT).build());
        tarn.models().create(member, new ModelDefinition(null, Map.of(), 1));
      }

      assertThat(all(server, "/models?"))
          .containsExactly("main.a.x1", "main.a.x2", "main.a.y1", "main.b.x1", "main.default.x3");
      assertThat(
              all(
                  server,
                  "/table-summaries?catalog_name=main&table_name_pattern=x%25&schema_name_pattern=_&"))
          .containsExactly("main.a.x1", "main.a.x2", "main.b.x1");
    }
  }

  private static List<String> all(TestServer server, String path) {
    List<String> names = new ArrayList<>();
    String token = "";
    while (token != null) {
      TestServer.Answer page =
          server.ok("GET " + UNITY + path + "max_results=2&page_token=" + token);
      names.addAll(page.all("full_name"));
      token = page.json().path("next_page_token").textValue();
    }
    return names;
  }
}
