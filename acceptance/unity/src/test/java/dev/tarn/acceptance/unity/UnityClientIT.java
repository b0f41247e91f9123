package dev.tarn.acceptance.unity;

import static dev.tarn.acceptance.unity.StockClient.assertRefused;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import dev.tarn.acceptance.SharedServer;
import io.unitycatalog.client.ApiClient;
import io.unitycatalog.client.ApiException;
import io.unitycatalog.client.api.CatalogsApi;
import io.unitycatalog.client.api.MetastoresApi;
import io.unitycatalog.client.api.SchemasApi;
import io.unitycatalog.client.api.TablesApi;
import io.unitycatalog.client.api.TemporaryCredentialsApi;
import io.unitycatalog.client.model.CatalogInfo;
import io.unitycatalog.client.model.ColumnInfo;
import io.unitycatalog.client.model.ColumnTypeName;
import io.unitycatalog.client.model.CreateCatalog;
import io.unitycatalog.client.model.CreateSchema;
import io.unitycatalog.client.model.CreateTable;
import io.unitycatalog.client.model.DataSourceFormat;
import io.unitycatalog.client.model.GenerateTemporaryPathCredential;
import io.unitycatalog.client.model.GenerateTemporaryTableCredential;
import io.unitycatalog.client.model.ListCatalogsResponse;
import io.unitycatalog.client.model.ListSchemasResponse;
import io.unitycatalog.client.model.ListTablesResponse;
import io.unitycatalog.client.model.PathOperation;
import io.unitycatalog.client.model.SchemaInfo;
import io.unitycatalog.client.model.TableInfo;
import io.unitycatalog.client.model.TableOperation;
import io.unitycatalog.client.model.TableType;
import io.unitycatalog.client.model.TemporaryCredentials;
import io.unitycatalog.client.model.UpdateCatalog;
import io.unitycatalog.client.model.UpdateSchema;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;

class UnityClientIT {
  @RegisterExtension static final SharedServer TARN = new SharedServer();

  private static final ColumnInfo ID =
      column(0, "id", ColumnTypeName.LONG, "bigint", "long").comment("the key");
  private static final ColumnInfo DAY =
      column(1, "day", ColumnTypeName.DATE, "date", "date").partitionIndex(0);

  private final ApiClient client = StockClient.of(TARN.url());
  private final CatalogsApi catalogs = new CatalogsApi(client);
  private final SchemasApi schemas = new SchemasApi(client);
  private final TablesApi tables = new TablesApi(client);
  private final TemporaryCredentialsApi credentials = new TemporaryCredentialsApi(client);

  @TempDir Path folder;

  @BeforeEach
  void createShopSales() throws ApiException {
    catalogs.createCatalog(new CreateCatalog().name("shop"));
    schemas.createSchema(new CreateSchema().catalogName("shop").name("sales"));
  }

  @AfterEach
  void deleteAllButMain() throws ApiException {
    for (CatalogInfo catalog : catalogs.listCatalogs(null, null).getCatalogs()) {
      if (!catalog.getName().equals("main")) {
        catalogs.deleteCatalog(catalog.getName(), true);
      }
    }
  }

  @Test
  void theMetastoreHasALastingId() throws ApiException {
    MetastoresApi metastores = new MetastoresApi(client);

    assertThat(metastores.summary().getMetastoreId())
        .isNotBlank()
        .isEqualTo(metastores.summary().getMetastoreId());
  }

  @Test
  void aCatalogKeepsItsIdAndCommentThroughARenameThatReplacesItsProperties() throws ApiException {
    CatalogInfo created =
        catalogs.createCatalog(
            new CreateCatalog().name("lab").comment("trials").properties(Map.of("a", "1")));
    assertThat(catalogs.getCatalog("lab")).isEqualTo(created);

    catalogs.updateCatalog(
        "lab", new UpdateCatalog().newName("plant").properties(Map.of("b", "2")));

    CatalogInfo renamed = catalogs.getCatalog("plant");
    assertThat(renamed.getId()).isEqualTo(created.getId());
    assertThat(renamed.getComment()).isEqualTo("trials");
    assertThat(renamed.getProperties()).isEqualTo(Map.of("b", "2"));
    assertRefused(404, "CATALOG_NOT_FOUND", () -> catalogs.getCatalog("lab"));
  }

  @Test
  void aRenamedSchemaTakesItsTablesAlong() throws ApiException {
    TableInfo created = tables.createTable(table("orders"));

    SchemaInfo renamed =
        schemas.updateSchema("shop.sales", new UpdateSchema().newName("past").comment("closed"));

    assertThat(schemas.getSchema("shop.past")).isEqualTo(renamed);
    assertThat(renamed.getComment()).isEqualTo("closed");
    assertThat(load("shop.past.orders").getTableId()).isEqualTo(created.getTableId());
  }

  @Test
  void anExternalTableLoadsAsItWasDeclaredUntilItIsDeleted() throws ApiException {
    TableInfo created =
        tables.createTable(table("orders").comment("all").properties(Map.of("team", "data")));

    assertThat(load("shop.sales.orders")).isEqualTo(created);
    assertThat(created.getColumns())
        .usingRecursiveFieldByFieldElementComparatorIgnoringFields("typePrecision", "typeScale")
        .containsExactly(ID, DAY);
    assertThat(created.getTableType()).isEqualTo(TableType.EXTERNAL);
    assertThat(created.getStorageLocation()).isEqualTo("file://" + folder.resolve("orders"));
    assertThat(created.getComment()).isEqualTo("all");
    assertThat(created.getProperties()).isEqualTo(Map.of("team", "data"));

    tables.deleteTable("shop.sales.orders");
    assertRefused(404, "TABLE_NOT_FOUND", () -> load("shop.sales.orders"));
  }

  @Test
  void aTableFromTheCommandLineIsManagedDelta() throws ApiException {
    TARN.shell()
        .run("tarn table create shop.sales.t --columns 'price DECIMAL(10,2), tags ARRAY<STRING>'")
        .succeeded();

    TableInfo table = load("shop.sales.t");
    assertThat(table.getTableType()).isEqualTo(TableType.MANAGED);
    assertThat(table.getDataSourceFormat()).isEqualTo(DataSourceFormat.DELTA);
    assertThat(table.getColumns())
        .extracting(ColumnInfo::getTypeName, ColumnInfo::getTypeText)
        .containsExactly(
            tuple(ColumnTypeName.DECIMAL, "decimal(10,2)"),
            tuple(ColumnTypeName.ARRAY, "array<string>"));
  }

  @Test
  void catalogsComeInPages() throws ApiException {
    catalogs.createCatalog(new CreateCatalog().name("zoo"));

    ListCatalogsResponse first = catalogs.listCatalogs(null, 2);
    ListCatalogsResponse last = catalogs.listCatalogs(first.getNextPageToken(), 2);

    assertThat(first.getCatalogs()).map(CatalogInfo::getName).containsExactly("main", "shop");
    assertThat(last.getCatalogs()).map(CatalogInfo::getName).containsExactly("zoo");
    assertThat(last.getNextPageToken()).isNull();
  }

  @Test
  void schemasComeInPages() throws ApiException {
    schemas.createSchema(new CreateSchema().catalogName("shop").name("audit"));

    ListSchemasResponse first = schemas.listSchemas("shop", 1, null);
    ListSchemasResponse last = schemas.listSchemas("shop", 1, first.getNextPageToken());

    assertThat(first.getSchemas()).map(SchemaInfo::getName).containsExactly("audit");
    assertThat(last.getSchemas()).map(SchemaInfo::getName).containsExactly("sales");
    assertThat(last.getNextPageToken()).isNull();
  }

  @Test
  void deletingWhatWasListedDoesNotShiftTheNextPage() throws ApiException {
    for (String name : List.of("c", "a", "b")) {
      tables.createTable(table(name));
    }

    ListTablesResponse first = tables.listTables("shop", "sales", 2, null);
    tables.deleteTable("shop.sales.b");
    ListTablesResponse last = tables.listTables("shop", "sales", 2, first.getNextPageToken());

    assertThat(first.getTables()).map(TableInfo::getName).containsExactly("a", "b");
    assertThat(last.getTables()).map(TableInfo::getName).containsExactly("c");
    assertThat(last.getNextPageToken()).isNull();
  }

  @Test
  void anErrorNamesTheFirstLevelThatIsMissing() {
    assertRefused(404, "CATALOG_NOT_FOUND", () -> load("no.no.no"));
    assertRefused(404, "SCHEMA_NOT_FOUND", () -> load("shop.no.no"));
    assertRefused(404, "TABLE_NOT_FOUND", () -> load("shop.sales.no"));
  }

  @Test
  void aTakenNameIsRefusedAtEveryLevel() throws ApiException {
    tables.createTable(table("orders"));
    CreateCatalog shop = new CreateCatalog().name("shop");
    CreateSchema sales = new CreateSchema().catalogName("shop").name("sales");

    assertRefused(400, "CATALOG_ALREADY_EXISTS", () -> catalogs.createCatalog(shop));
    assertRefused(400, "SCHEMA_ALREADY_EXISTS", () -> schemas.createSchema(sales));
    assertRefused(
        400, "TABLE_ALREADY_EXISTS", () -> tables.createTable(table("other").name("orders")));
  }

  @Test
  void aTableThatMakesNoSenseIsRefused() throws ApiException {
    tables.createTable(table("orders"));

    for (CreateTable senseless :
        List.of(
            table("no spaces"),
            table("relative").storageLocation("some/folder"),
            table("orders/inside").name("inside"),
            table("twice")
                .columns(List.of(ID, column(1, "id", ColumnTypeName.DATE, "date", "date"))))) {
      assertRefused(400, "INVALID_ARGUMENT", () -> tables.createTable(senseless));
    }
    assertThat(tables.listTables("shop", "sales", null, null).getTables()).hasSize(1);
  }

  @Test
  void whatHoldsSomethingIsDeletedOnlyByForce() throws ApiException {
    tables.createTable(table("orders"));

    assertRefused(400, "FAILED_PRECONDITION", () -> catalogs.deleteCatalog("shop", false));
    assertRefused(400, "FAILED_PRECONDITION", () -> schemas.deleteSchema("shop.sales", false));

    schemas.deleteSchema("shop.sales", true);
    catalogs.deleteCatalog("shop", false);
    assertRefused(404, "CATALOG_NOT_FOUND", () -> catalogs.getCatalog("shop"));
  }

  @Test
  void credentialsForLocalFilesHoldNoSecretButExpire() throws ApiException {
    TableInfo table = tables.createTable(table("orders"));

    TemporaryCredentials forTable = credentialsFor(table.getTableId());
    TemporaryCredentials forPath =
        credentials.generateTemporaryPathCredentials(
            new GenerateTemporaryPathCredential()
                .url(table.getStorageLocation())
                .operation(PathOperation.PATH_CREATE_TABLE));

    assertThat(List.of(forTable, forPath))
        .allSatisfy(
            given -> {
              assertThat(given.getAwsTempCredentials()).isNull();
              assertThat(given.getExpirationTime()).isGreaterThan(table.getCreatedAt());
            });
    assertRefused(404, "TABLE_NOT_FOUND", () -> credentialsFor(UUID.randomUUID().toString()));
  }

  private TemporaryCredentials credentialsFor(String tableId) throws ApiException {
    return credentials.generateTemporaryTableCredentials(
        new GenerateTemporaryTableCredential()
            .tableId(tableId)
            .operation(TableOperation.READ_WRITE));
  }

  private TableInfo load(String fullName) throws ApiException {
    return tables.getTable(fullName, null, null);
  }

  private CreateTable table(String name) {
    return new CreateTable()
        .catalogName("shop")
        .schemaName("sales")
        .name(name)
        .tableType(TableType.EXTERNAL)
        .dataSourceFormat(DataSourceFormat.DELTA)
        .storageLocation(folder.resolve(name).toString())
        .columns(List.of(ID, DAY));
  }

  private static ColumnInfo column(
      int position, String name, ColumnTypeName type, String sqlType, String deltaType) {
    return new ColumnInfo()
        .position(position)
        .name(name)
        .nullable(true)
        .typeName(type)
        .typeText(sqlType)
        .typeJson(
            "{\"name\":\"%s\",\"type\":\"%s\",\"nullable\":true,\"metadata\":{}}"
                .formatted(name, deltaType));
  }
}
