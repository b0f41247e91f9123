package dev.tarn.acceptance.providers;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.util.RawValue;
import dev.tarn.acceptance.Server;
import dev.tarn.acceptance.Shell;
import dev.tarn.api.CatalogDefinition;
import dev.tarn.api.DropMode;
import dev.tarn.api.Name;
import dev.tarn.api.ObjectKind;
import dev.tarn.api.ObjectRef;
import dev.tarn.api.Page;
import dev.tarn.api.PrincipalChange;
import dev.tarn.api.SchemaDefinition;
import dev.tarn.api.Tarn;
import dev.tarn.api.access.Grant;
import dev.tarn.api.access.PrincipalDefinition;
import dev.tarn.api.access.Privilege;
import dev.tarn.api.error.ForbiddenException;
import dev.tarn.api.fileset.FilesetDefinition;
import dev.tarn.api.migration.ImportReport;
import dev.tarn.api.migration.ImportReport.Outcome;
import dev.tarn.api.migration.ImportRequest;
import dev.tarn.api.migration.SourceKind;
import dev.tarn.api.model.ModelDefinition;
import dev.tarn.api.model.VersionDefinition;
import dev.tarn.api.rows.Row;
import dev.tarn.api.rows.RowReader;
import dev.tarn.api.rows.TableRows;
import dev.tarn.api.table.TableDefinition;
import dev.tarn.api.tag.TagDefinition;
import dev.tarn.api.type.Column;
import dev.tarn.api.type.Type;
import dev.tarn.json.Json;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Imports from a second Tarn, which stands in for Gravitino, whose server is not published. */
class TarnImportIT extends Importing {

  private static final Shell SHELL = new Shell(SharedServers.folder("former"));
  private static final TableDefinition DELTA =
      TableDefinition.of("delta", List.of(Column.of("n", Type.INT)));
  private static Server server;

  private final Tarn former = Tarn.connect(server.url());
  private final Name catalog = Name.of(Tarn.DEFAULT_METALAKE, SharedServers.fresh("old"));
  private final Name shop = catalog.child("shop");
  private final ImportRequest request =
      ImportRequest.of(server.url(), lake).withProperties(Map.of("catalog", catalog.last()));

  @BeforeAll
  static void start() {
    server = SHELL.serve();
  }

  @AfterAll
  static void stop() {
    server.close();
  }

  @BeforeEach
  void createSchema() {
    former.catalogs().create(catalog, CatalogDefinition.nativeCatalog());
    former.schemas().create(shop, SchemaDefinition.empty());
  }

  @Test
  void gravitinosObjectsArriveWithTheirTags() {
    former.tables().create(shop.child("orders"), DELTA);
    former.tables().create(shop.child("events"), TableDefinition.of("iceberg", DELTA.columns()));
    former.views().create(shop.child("answer"), Registered.view("spark", "SELECT 1"));
    former.schemas().create(shop.child("eu"), SchemaDefinition.empty());
    String scans =
        former
            .filesets()
            .create(shop.child("eu").child("scans"), FilesetDefinition.at(null, "Scans"))
            .location();
    Name model =
        former.models().create(shop.child("churn"), new ModelDefinition(null, Map.of(), 0)).name();
    for (String alias : List.of("first", "best")) {
      former
          .models()
          .addVersion(
              model,
              new VersionDefinition(
                  Map.of("unknown", "s3://models/" + alias),
                  List.of(alias),
                  null,
                  Map.of(),
                  false));
    }
    former.models().dropVersion(model, "first");
    String tag =
        former
            .tags()
            .create(
                catalog.parent().child(SharedServers.fresh("pii")),
                new TagDefinition(null, Map.of()))
            .name()
            .last();
    ObjectRef column = new ObjectRef(ObjectKind.COLUMN, shop.child("orders").child("n"));
    former.tags().apply(column, List.of(tag), List.of());

    assertThatThrownBy(() -> run(request)).hasMessageContaining("--kind");
    ImportReport report = run(request.withKind(SourceKind.GRAVITINO));

    assertThat(names(report, Outcome.CREATED))
        .contains("shop.orders", "shop.answer", "shop.eu.scans", "shop.churn");
    assertThat(remarks(report, "shop.events")).contains("the catalog behind Gravitino");
    assertThat(tarn.filesets().load(in("shop", "eu", "scans")))
        .matches(each -> !each.managed() && each.location().equals(scans));
    assertThat(tarn.models().loadVersion(in("shop", "churn"), "best").number()).isEqualTo(1);
    assertThat(tarn.tags().objects(metalake.child(tag)))
        .containsExactly(new ObjectRef(ObjectKind.COLUMN, in("shop", "orders", "n")));

    former.tags().apply(column, List.of(), List.of(tag));
    assertThat(names(run(request.withKind(SourceKind.GRAVITINO)), Outcome.UPDATED))
        .containsExactly("shop.orders");
    assertThat(tarn.tags().objects(metalake.child(tag))).isEmpty();
  }

  @Test
  void aDenialBindsItsMembersThoughItsRoleIsLeftOutAndNoGrantReachesTarnsOwnTables() {
    ObjectRef orders =
        new ObjectRef(ObjectKind.TABLE, former.tables().create(shop.child("orders"), DELTA).name());
    former.tables().create(shop.child("salaries"), DELTA);
    ObjectRef readers =
        former.roles().create(catalog.parent().child("readers"), PrincipalDefinition.EMPTY).ref();
    ObjectRef interns =
        former.roles().create(catalog.parent().child("interns"), PrincipalDefinition.EMPTY).ref();
    ObjectRef ana =
        former.users().create(catalog.parent().child("ana"), PrincipalDefinition.EMPTY).ref();
    former
        .users()
        .alter(
            ana.name(),
            List.of(
                new PrincipalChange.Join(ObjectKind.ROLE, "readers"),
                new PrincipalChange.Join(ObjectKind.ROLE, "interns")));
    ObjectRef schema = new ObjectRef(ObjectKind.SCHEMA, shop);
    former
        .access()
        .change(
            List.of(),
            List.of(
                Grant.allow(schema, readers, Privilege.USE_SCHEMA),
                Grant.allow(schema, readers, Privilege.SELECT_TABLE),
                Grant.deny(
                    new ObjectRef(ObjectKind.TABLE, shop.child("salaries")),
                    interns,
                    Privilege.SELECT_TABLE)));
    former.access().setOwner(schema, ana);
    former.access().setOwner(orders, ana);
    tarn.roles().create(metalake.child("interns"), PrincipalDefinition.EMPTY);
    tarn.catalogs().create(lake, CatalogDefinition.nativeCatalog());
    tarn.schemas().create(in("shop"), SchemaDefinition.empty());
    tarn.tables().create(in("shop", "own"), DELTA);

    run(request.withKind(SourceKind.GRAVITINO));

    assertThat(tarn.users().load(metalake.child("ana")).roles()).containsExactly("readers");
    assertThat(grants(ObjectKind.SCHEMA, in("shop"))).containsExactly("readers USE_SCHEMA");
    assertThat(owner(ObjectKind.SCHEMA, in("shop"))).isNull();
    assertThat(owner(ObjectKind.TABLE, in("shop", "orders"))).isEqualTo("ana");
    assertThat(grants(ObjectKind.TABLE, in("shop", "salaries")))
        .containsExactlyInAnyOrder("readers SELECT_TABLE", "ana -SELECT_TABLE");
    assertThat(grants(ObjectKind.TABLE, in("shop", "own"))).isEmpty();
  }

  @Test
  void icebergTablesGetTheirGrantsFromGravitinoAndAreNeverReachedByGrantsWithoutTheirDenials() {
    ObjectRef events =
        new ObjectRef(
            ObjectKind.TABLE,
            former
                .tables()
                .create(shop.child("events"), TableDefinition.of("iceberg", DELTA.columns()))
                .name());
    ObjectRef role =
        former.roles().create(catalog.parent().child("staff"), PrincipalDefinition.EMPTY).ref();
    former
        .access()
        .change(
            List.of(),
            List.of(
                Grant.allow(new ObjectRef(ObjectKind.SCHEMA, shop), role, Privilege.SELECT_TABLE),
                Grant.deny(events, role, Privilege.SELECT_TABLE)));
    ImportRequest iceberg =
        ImportRequest.of(server.url() + "/iceberg", lake).withProperties(request.properties());

    run(request.withKind(SourceKind.GRAVITINO));
    assertThat(remarks(run(iceberg), "shop.events")).contains("from another source would reach it");

    tarn.catalogs().drop(lake, DropMode.FORCE);
    run(iceberg);
    run(request.withKind(SourceKind.GRAVITINO));
    assertThat(grants(ObjectKind.TABLE, in("shop", "events")))
        .containsExactlyInAnyOrder("staff SELECT_TABLE", "staff -SELECT_TABLE");
  }

  @Test
  void aCatalogManagedDeltaTableIsReadAsOfTheImportAndNeverWritten() throws IOException {
    Name clicks = createCatalogManaged("clicks");
    former.rows(former.tables().load(clicks)).append(List.of(Row.of(7)).iterator());

    ImportReport report = run(request.withKind(SourceKind.UNITY).takingOver());
    former.rows(former.tables().load(clicks)).append(List.of(Row.of(8)).iterator());

    assertThat(remarks(report, "shop.clicks")).contains("stays read-only");
    TableRows rows = tarn.rows(tarn.tables().load(in("shop", "clicks")));
    try (RowReader read = rows.read()) {
      assertThat(read).toIterable().containsExactly(Row.of(7));
    }
    assertThatThrownBy(() -> rows.append(List.of(Row.of(9)).iterator()))
        .isInstanceOf(ForbiddenException.class);
  }

  @Test
  void aManagedIcebergTableIsUnregisteredByTheCommandAndKeepsItsRows() {
    former.tables().create(shop.child("events"), TableDefinition.of("iceberg", DELTA.columns()));
    former.rows(former.tables().load(shop.child("events"))).append(List.of(Row.of(7)).iterator());
    String command =
        "tarn import %s/iceberg --source_catalog %s --metalake %s --into lake --output jsonl"
            .formatted(server.url(), catalog.last(), metalake);

    SharedServers.SHELL.run(command).succeeded();
    for (String write :
        List.of(
            "sql 'DELETE FROM lake.shop.events'",
            "table optimize lake.shop.events",
            "table vacuum lake.shop.events")) {
      SharedServers.SHELL
          .run("tarn %s --metalake %s".formatted(write, metalake))
          .failed("--take_over");
    }

    assertThat(SharedServers.SHELL.run(command + " --take_over").out())
        .contains(
            "{\"kind\":\"table\",\"name\":\"shop.events\",\"outcome\":\"taken_over\",\"remarks\":[]}");

    assertThat(former.trash().list()).isEmpty();
    assertThat(Page.<String>all(page -> former.tables().names(shop, page))).isEmpty();
    tarn.rows(tarn.tables().load(in("shop", "events"))).append(List.of(Row.of(8)).iterator());
    assertThat(rowsCommitted(in("shop", "events"))).isEqualTo("2");
  }

  /** As an engine does it: stage, write version 0, create. */
  private Name createCatalogManaged(String name) throws IOException {
    String schema =
        "/api/2.1/unity-catalog/delta/v1/catalogs/%s/schemas/shop".formatted(catalog.last());
    ObjectNode table = Json.object().put("name", name);
    JsonNode staged =
        Json.parse(
            server.post(schema + "/staging-tables", table.toString()).body().getBytes(UTF_8),
            "The answer");
    String columns =
        """
        {"type":"struct","fields":[{"name":"n","type":"integer","nullable":true,"metadata":{}}]}""";
    table
        .put("table-type", "MANAGED")
        .put("last-commit-timestamp-ms", 1)
        .putRawValue("columns", new RawValue(columns));
    table.set("location", staged.get("location"));
    table.set("protocol", staged.get("required-protocol"));
    table.set("properties", staged.get("required-properties"));
    Files.writeString(
        Files.createDirectories(
                Path.of(URI.create(staged.get("location").asText() + "/_delta_log")))
            .resolve("%020d.json".formatted(0)),
        """
        {"commitInfo":{"inCommitTimestamp":1,"timestamp":1}}
        {"protocol":{"minReaderVersion":3,"minWriterVersion":7,"readerFeatures":%s,"writerFeatures":%s}}
        {"metaData":{"id":"t","format":{"provider":"parquet","options":{}},"schemaString":%s,"partitionColumns":[],"configuration":%s}}
        """
            .formatted(
                table.at("/protocol/reader-features"),
                table.at("/protocol/writer-features"),
                table.textNode(columns),
                table.get("properties")));
    assertThat(server.post(schema + "/tables", table.toString()).status()).isEqualTo(200);
    return shop.child(name);
  }
}
