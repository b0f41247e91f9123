package dev.tarn.acceptance.paimon;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tarn.acceptance.SharedServer;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import org.apache.paimon.Snapshot;
import org.apache.paimon.catalog.Catalog;
import org.apache.paimon.catalog.CatalogContext;
import org.apache.paimon.catalog.Identifier;
import org.apache.paimon.options.Options;
import org.apache.paimon.predicate.Predicate;
import org.apache.paimon.predicate.Transform;
import org.apache.paimon.rest.RESTCatalog;
import org.apache.paimon.rest.RESTCatalogTest;
import org.apache.paimon.rest.RESTToken;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.TestInfo;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Paimon's own tests of a REST catalog. */
@ExtendWith(Exclusions.class)
class SuiteIT extends RESTCatalogTest {
  @RegisterExtension static final SharedServer SERVER = new SharedServer();

  private static BareTokens relay;

  /** The suite expects no database, and a new store has one. */
  @BeforeAll
  static void emptyTheCatalog() {
    assertThat(SERVER.server().send("DELETE", "/paimon/v1/main/databases/default", "").status())
        .isEqualTo(200);
  }

  /** {@link #connect} calls it, since that has to know the test. */
  @Override
  public void setUp() throws Exception {
    super.setUp();
  }

  @BeforeEach
  void connect(TestInfo test) throws Exception {
    setUp();
    options = Clients.options(SERVER.server());
    if (test.getDisplayName().startsWith("testList")) {

      options.set("uri", relay.uri());
    }
    restCatalog = new RESTCatalog(CatalogContext.create(options));
    catalog = restCatalog;
  }

  @BeforeAll
  static void startRelay() throws IOException {
    relay = new BareTokens(Clients.options(SERVER.server()).get("uri"));
  }

  @AfterAll
  static void closeRelay() {
    relay.close();
  }

  @Override
  protected Catalog newRestCatalogWithDataToken() {
    return newRestCatalogWithDataToken(Map.of());
  }

  @Override
  protected Catalog newRestCatalogWithDataToken(Map<String, String> extraOptions) {
    Options withToken = Clients.options(SERVER.server());
    withToken.set("data-token.enabled", "true");
    extraOptions.forEach(withToken::set);
    return new RESTCatalog(CatalogContext.create(withToken));
  }

  @Override
  protected void revokeTablePermission(Identifier identifier) {
    throw excluded();
  }

  @Override
  protected void revokeViewPermission(Identifier identifier) {
    throw excluded();
  }

  @Override
  protected void revokeDatabasePermission(String database) {
    throw excluded();
  }

  @Override
  protected void authTableColumns(Identifier identifier, List<String> columns) {
    throw excluded();
  }

  @Override
  protected void setColumnMasking(Identifier identifier, Map<String, Transform> masks) {
    throw excluded();
  }

  @Override
  protected void setRowFilter(Identifier identifier, List<Predicate> filter) {
    throw excluded();
  }

  @Override
  protected RESTToken getDataTokenFromRestServer(Identifier identifier) {
    throw excluded();
  }

  @Override
  protected void setDataTokenToRestServerForMock(Identifier identifier, RESTToken token) {
    throw excluded();
  }

  @Override
  protected void resetDataTokenOnRestServer(Identifier identifier) {
    throw excluded();
  }

  @Override
  protected void updateSnapshotOnRestServer(
      Identifier identifier,
      Snapshot snapshot,
      long records,
      long bytes,
      long files,
      long lastFileAt) {
    throw excluded();
  }

  private static AssertionError excluded() {
    return new AssertionError(
        "Only tests that " + Exclusions.class.getSimpleName() + " lists reach into the server.");
  }
}
