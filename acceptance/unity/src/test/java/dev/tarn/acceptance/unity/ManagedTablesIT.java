package dev.tarn.acceptance.unity;

import static dev.tarn.acceptance.unity.StockClient.assertRefused;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tarn.acceptance.SharedServer;
import io.unitycatalog.client.ApiClient;
import io.unitycatalog.client.ApiException;
import io.unitycatalog.client.api.DeltaCommitsApi;
import io.unitycatalog.client.api.TablesApi;
import io.unitycatalog.client.delta.api.DeltaConfigurationApi;
import io.unitycatalog.client.delta.api.DeltaTablesApi;
import io.unitycatalog.client.delta.api.DeltaTemporaryCredentialsApi;
import io.unitycatalog.client.delta.model.DeltaAssertTableUUID;
import io.unitycatalog.client.delta.model.DeltaCreateStagingTableRequest;
import io.unitycatalog.client.delta.model.DeltaCreateTableRequest;
import io.unitycatalog.client.delta.model.DeltaCredentialOperation;
import io.unitycatalog.client.delta.model.DeltaLoadTableResponse;
import io.unitycatalog.client.delta.model.DeltaPrimitiveType;
import io.unitycatalog.client.delta.model.DeltaProtocol;
import io.unitycatalog.client.delta.model.DeltaRenameTableRequest;
import io.unitycatalog.client.delta.model.DeltaReportMetricsRequest;
import io.unitycatalog.client.delta.model.DeltaSetPropertiesUpdate;
import io.unitycatalog.client.delta.model.DeltaStagingTableResponse;
import io.unitycatalog.client.delta.model.DeltaStorageCredential;
import io.unitycatalog.client.delta.model.DeltaStructField;
import io.unitycatalog.client.delta.model.DeltaStructFieldMetadata;
import io.unitycatalog.client.delta.model.DeltaStructType;
import io.unitycatalog.client.delta.model.DeltaTableType;
import io.unitycatalog.client.delta.model.DeltaUpdateTableRequest;
import io.unitycatalog.client.model.CreateStagingTable;
import io.unitycatalog.client.model.CreateTable;
import io.unitycatalog.client.model.DataSourceFormat;
import io.unitycatalog.client.model.DeltaCommit;
import io.unitycatalog.client.model.DeltaCommitInfo;
import io.unitycatalog.client.model.DeltaGetCommits;
import io.unitycatalog.client.model.DeltaGetCommitsResponse;
import io.unitycatalog.client.model.StagingTableInfo;
import io.unitycatalog.client.model.TableType;
import java.nio.file.Path;
import java.util.Map;
import java.util.UUID;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;

/** Staging and commits through the stock client, in both of its APIs. */
class ManagedTablesIT {
  @RegisterExtension static final SharedServer TARN = new SharedServer();

  private static final DeltaStructType COLUMNS =
      new DeltaStructType()
          .addFieldsItem(
              new DeltaStructField()
                  .name("id")
                  .type(new DeltaPrimitiveType().type("long"))
                  .nullable(true)
                  .metadata(new DeltaStructFieldMetadata()));

  private final ApiClient client = StockClient.of(TARN.url());
  private final DeltaTablesApi delta = new DeltaTablesApi(client);
  private final DeltaTemporaryCredentialsApi credentials = new DeltaTemporaryCredentialsApi(client);

  @Test
  void theClassicApiStagesCommitsAndBackfills() throws ApiException {
    TablesApi tables = new TablesApi(client);
    DeltaCommitsApi commits = new DeltaCommitsApi(client);
    StagingTableInfo staged =
        tables.createStagingTable(
            new CreateStagingTable().catalogName("main").schemaName("default").name("classic"));
    String id = staged.getId();
    String uri = staged.getStagingLocation();
    tables.createTable(
        new CreateTable()
            .catalogName("main")
            .schemaName("default")
            .name("classic")
            .tableType(TableType.MANAGED)
            .dataSourceFormat(DataSourceFormat.DELTA)
            .storageLocation(uri)
            .properties(Map.of("io.unitycatalog.tableId", id)));

    for (long version = 1; version <= 4; version++) {
      commits.commit(
          new DeltaCommit().tableId(id).tableUri(uri).commitInfo(commit(version, "mine")));
    }
    commits.commit(new DeltaCommit().tableId(id).tableUri(uri).latestBackfilledVersion(1L));

    DeltaGetCommitsResponse listed =
        commits.getCommits(
            new DeltaGetCommits().tableId(id).tableUri(uri).startVersion(0L).endVersion(3L));
    assertThat(listed.getCommits()).containsExactly(commit(3, "mine"), commit(2, "mine"));
    assertThat(listed.getLatestTableVersion()).isEqualTo(4);
    assertRefused(
        409,
        "COMMIT_VERSION_CONFLICT",
        () ->
            commits.commit(
                new DeltaCommit().tableId(id).tableUri(uri).commitInfo(commit(4, "theirs"))));
  }

  @Test
  void theDeltaApiTakesATableFromStagingToDeletion() throws ApiException {
    assertThat(new DeltaConfigurationApi(client).getConfig("main", "1.1,2.3").getEndpoints())
        .hasSize(11)
        .contains("GET /v1/staging-tables/{table_id}/credentials");
    DeltaStagingTableResponse staged =
        delta.createStagingTable("main", "default", new DeltaCreateStagingTableRequest().name("t"));
    UUID id = staged.getTableId();
    assertThat(credentials.getStagingTableCredentials(id).getStorageCredentials())
        .extracting(DeltaStorageCredential::getPrefix)
        .containsExactly(staged.getLocation());

    delta.createTable(
        "main",
        "default",
        new DeltaCreateTableRequest()
            .name("t")
            .tableType(DeltaTableType.MANAGED)
            .location(staged.getLocation())
            .columns(COLUMNS)
            .protocol(
                client
                    .getObjectMapper()
                    .convertValue(staged.getRequiredProtocol(), DeltaProtocol.class))
            .properties(staged.getRequiredProperties())
            .lastCommitTimestampMs(1L));
    DeltaLoadTableResponse updated =
        delta.updateTable(
            "main",
            "default",
            "t",
            new DeltaUpdateTableRequest()
                .addRequirementsItem(new DeltaAssertTableUUID().uuid(id))
                .addUpdatesItem(new DeltaSetPropertiesUpdate().updates(Map.of("team", "ops"))));
    delta.reportMetrics("main", "default", "t", new DeltaReportMetricsRequest().tableId(id));
    delta.renameTable("main", "default", "t", new DeltaRenameTableRequest().newName("u"));

    assertThat(updated.getMetadata().getColumns().getFields()).isEqualTo(COLUMNS.getFields());
    assertThat(delta.loadTable("main", "default", "u").getMetadata().getProperties())
        .containsEntry("team", "ops");
    assertThat(
            credentials
                .getTableCredentials(DeltaCredentialOperation.READ, "main", "default", "u")
                .getStorageCredentials())
        .extracting(DeltaStorageCredential::getOperation)
        .containsExactly(DeltaCredentialOperation.READ);
    assertRefused(404, "NoSuchTableException", () -> credentials.getStagingTableCredentials(id));
    delta.tableExists("main", "default", "u");
    delta.deleteTable("main", "default", "u");
    assertRefused(404, "NoSuchTableException", () -> delta.loadTable("main", "default", "u"));
    assertRefused(404, "NoSuchSchemaException", () -> delta.loadTable("main", "none", "u"));
  }

  @Test
  void theDeltaApiRegistersAnExternalTableThatHasALog(@TempDir Path folder) throws ApiException {
    TARN.shell()
        .run(
            "printf 'id\\n5\\n' | tarn table create --full_name main.default.e --columns 'id LONG' --from - --storage_location "
                + folder)
        .succeeded();
    delta.deleteTable("main", "default", "e");
    String location =
        credentials
            .getTemporaryPathCredentials(folder.toString(), DeltaCredentialOperation.READ_WRITE)
            .getStorageCredentials()
            .get(0)
            .getPrefix();

    delta.createTable(
        "main",
        "default",
        new DeltaCreateTableRequest()
            .name("e")
            .tableType(DeltaTableType.EXTERNAL)
            .location(location)
            .columns(COLUMNS)
            .protocol(new DeltaProtocol().minReaderVersion(1).minWriterVersion(2))
            .lastCommitTimestampMs(1L));

    assertThat(TARN.shell().run("tarn table read --full_name main.default.e --output csv").lines())
        .containsExactly("id", "5");
  }

  private static DeltaCommitInfo commit(long version, String writer) {
    return new DeltaCommitInfo()
        .version(version)
        .timestamp(version)
        .fileName("%020d.%s.json".formatted(version, writer))
        .fileSize(9L)
        .fileModificationTimestamp(version);
  }
}
