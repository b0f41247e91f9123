package dev.tarn.embedded;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tarn.api.CatalogInfo;
import dev.tarn.api.Name;
import dev.tarn.api.ObjectKind;
import dev.tarn.api.Page;
import dev.tarn.api.Tarn;
import dev.tarn.core.objects.Caller;
import dev.tarn.core.store.Entry;
import dev.tarn.core.store.SealingStore;
import dev.tarn.core.store.Vault;
import dev.tarn.core.store.body.TokenBody;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.zip.GZIPInputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * The first format knew creators and bearers by name, and took Azure's keys for plain properties.
 * In this store of its, an earlier ana was deleted and an earlier ben purged too. Each of the four
 * made a catalog, and the earlier ana's token lived on in the metalake {@code other}.
 */
class FirstFormatNamesTest {
  private static final Path FIXTURE = Path.of("src/test/resources/names-of-format-1");

  @TempDir Path folder;

  @Test
  void aStoreIsMigrated() throws IOException {
    try (InputStream store = new GZIPInputStream(read("tarn.db.gz"))) {
      Files.copy(store, folder.resolve("tarn.db"));
    }

    assertMigrated();
  }

  @Test
  void aBackupIsMigrated() throws IOException {
    try (InputStream backup = read("backup")) {
      DataFolder.restore(folder, FolderOptions.NONE, backup, false);
    }

    assertMigrated();
  }

  private void assertMigrated() throws IOException {
    Files.copy(FIXTURE.resolve("secret.key"), folder.resolve("secret.key"));
    Vault vault = KeyFile.open(folder);
    try (TestLakehouse lake =
        new TestLakehouse(folder, 0, store -> new SealingStore(store, vault))) {
      assertThat(catalogs(as(lake, "ana"))).containsExactly("anas");
      assertThat(catalogs(as(lake, "ben"))).containsExactly("bens");
      assertThat(Page.all(as(lake, "earlier-ana").metalakes()::list))
          .extracting(metalake -> metalake.name().last())
          .containsExactly("other");
      assertThat(lake.store.list(Entry.ROOT, ObjectKind.TOKEN, "", 10))
          .map(entry -> (TokenBody) entry.body())
          .filteredOn(token -> token.user().equals("ben"))
          .as("one for centuries, and one for an hour")
          .map(TokenBody::renews)
          .containsExactlyInAnyOrder(true, false);

      CatalogInfo azure = lake.tarn.catalogs().load(Name.of("default", "azure"));
      assertThat(azure + " " + lake.tarn.activity().changes(0, 100))
          .contains("adls.connection-string.acct")
          .doesNotContain("hush");
      assertThat(lake.store.get(azure.id()).orElseThrow().body().secrets())
          .isEqualTo(Map.of("token", "hush-token", "adls.sas-token.acct", "hush-second"));
    }
    Tarn.open(folder).close();
    assertThat(Files.readString(folder.resolve("tarn.db"), ISO_8859_1)).doesNotContain("hush");
  }

  private static List<String> catalogs(Tarn tarn) {
    return tarn.metalake("default").listCatalogs();
  }

  private static Tarn as(TestLakehouse lake, String bearer) throws IOException {
    Properties tokens = new Properties();
    try (InputStream in = read("tokens.properties")) {
      tokens.load(in);
    }
    return lake.lakehouse.as(
        Caller.signedIn(lake.lakehouse.signIns().identify(tokens.getProperty(bearer)), "test"));
  }

  private static InputStream read(String file) throws IOException {
    return Files.newInputStream(FIXTURE.resolve(file));
  }
}
