package dev.tarn.embedded;

import static dev.tarn.embedded.TestLakehouse.SCHEMA;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tarn.api.CatalogDefinition;
import dev.tarn.api.CatalogInfo;
import dev.tarn.api.CatalogType;
import dev.tarn.api.Change;
import dev.tarn.api.Name;
import dev.tarn.api.SchemaInfo;
import dev.tarn.api.Tarn;
import dev.tarn.api.error.AlreadyExistsException;
import dev.tarn.core.objects.Caller;
import dev.tarn.core.store.body.CatalogBody;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ChangeLogTest {
  @TempDir Path folder;

  @Test
  void saysWhoDidWhatThroughWhichDoorAndNothingElse() {
    try (TestLakehouse lake = new TestLakehouse(folder, 0)) {
      long start = lake.tarn.activity().position();
      Tarn other = lake.lakehouse.as(Caller.administrator("ops", "unity"));

      lake.createDelta(SCHEMA.child("t"), null);
      assertThatThrownBy(() -> lake.createDelta(SCHEMA.child("t"), null))
          .isInstanceOf(AlreadyExistsException.class);
      other.catalogs().setInUse(SCHEMA.parent(), true);
      SchemaInfo renamed = other.schemas().alter(SCHEMA, List.of(Change.rename("raw")));
      other.tables().drop(renamed.name().child("t"));

      assertThat(lake.tarn.activity().changes(start, 100).events())
          .map(
              change ->
                  String.join(
                      " ",
                      change.user(),
                      change.protocol(),
                      change.action().name(),
                      change.object().name().display()))
          .containsExactly(
              "etl test CREATE main.default.t",
              "ops unity ALTER main.raw",
              "ops unity DROP main.raw.t");
      assertThat(renamed.audit().updatedBy()).isEqualTo("ops");
    }
  }

  @Test
  void secretsAreKeptButNeverShownOrLogged() {
    try (TestLakehouse lake = new TestLakehouse(folder, 0)) {
      Name name = Name.of("default", "landing");
      Map<String, String> properties =
          Map.of(
              "gravitino.bypass.fs.s3a.secret.key", "hush1", "jdbc-password", "hush2", "team", "a");
      lake.tarn
          .catalogs()
          .create(name, new CatalogDefinition(CatalogType.FILESET, null, null, properties, null));

      CatalogInfo altered =
          lake.tarn
              .catalogs()
              .alter(
                  name,
                  List.of(
                      Change.replaceProperties(Map.of("team", "b")),
                      Change.setProperty("token", "hush3"),
                      Change.removeProperty("jdbc-password")));

      assertThat(altered.properties()).isEqualTo(Map.of("team", "b"));
      assertThat(lake.tarn.activity().changes(0, 100).toString())
          .contains("team = b", "secret token")
          .doesNotContain("hush");
      assertThat(
              ((CatalogBody) lake.store.get(altered.id()).orElseThrow().body()).secrets().values())
          .containsExactlyInAnyOrder("hush1", "hush3");
    }
  }
}
