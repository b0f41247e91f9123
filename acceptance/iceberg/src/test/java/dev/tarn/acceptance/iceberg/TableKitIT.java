package dev.tarn.acceptance.iceberg;

import java.nio.file.Path;
import org.apache.iceberg.catalog.Namespace;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.rest.RESTCompatibilityKitCatalogTests;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;

/** The table half of Iceberg's REST Compatibility Kit, with the cases that it skips switched on. */
class TableKitIT extends RESTCompatibilityKitCatalogTests {
  @RegisterExtension static final KitServer SERVER = new KitServer();

  @TempDir Path tables;

  @Override
  protected boolean supportsNestedNamespaces() {
    return true;
  }

  @Override
  protected boolean supportsNamesWithSlashes() {
    return true;
  }

  /** The kit's own choice is shared by all users of the machine. */
  @Override
  protected String baseTableLocation(TableIdentifier table) {
    return "file:" + tables + "/" + table.namespace() + "/" + table.name();
  }

  /** The kit clears up only the namespaces that its usual cases make. */
  @AfterEach
  void dropEverything() {
    catalog().listNamespaces().forEach(this::dropWithContents);
  }

  private void dropWithContents(Namespace namespace) {
    catalog().listNamespaces(namespace).forEach(this::dropWithContents);
    catalog().listTables(namespace).forEach(catalog()::dropTable);
    catalog().dropNamespace(namespace);
  }
}
