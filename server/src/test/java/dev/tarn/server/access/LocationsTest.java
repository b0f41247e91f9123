package dev.tarn.server.access;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tarn.api.CatalogDefinition;
import dev.tarn.api.CatalogType;
import dev.tarn.api.Change;
import dev.tarn.api.Name;
import dev.tarn.api.ObjectKind;
import dev.tarn.api.SchemaDefinition;
import dev.tarn.api.Tarn;
import dev.tarn.api.access.Privilege;
import dev.tarn.api.fileset.FilesetDefinition;
import dev.tarn.api.table.TableDefinition;
import dev.tarn.api.type.Type;
import dev.tarn.api.view.Query;
import dev.tarn.api.view.Representation;
import dev.tarn.api.view.ViewDefinition;
import dev.tarn.storage.Location;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** A user who may create anything, and tries to point it at files that are not theirs. */
class LocationsTest extends Guarded {
  private static final String ICEBERG = "POST /iceberg/v1/main/namespaces/default";
  private static final String PAIMON = "POST /paimon/v1/main/databases/default";
  private static final String SCHEMA_JSON =
      "'schema':{'type':'struct','fields':[{'id':1,'name':'id','type':'int','required':false}]}";

  private String theirs;

  @BeforeEach
  void allowCreating() {
    theirs = createTable(admin, "theirs", "iceberg").location();
    admin.grant(
        "ana",
        ObjectKind.METALAKE,
        "default",
        Privilege.CREATE_CATALOG,
        Privilege.CREATE_SCHEMA,
        Privilege.CREATE_TABLE,
        Privilege.CREATE_VIEW,
        Privilege.CREATE_FILESET);
  }

  @Test
  void nothingNewGetsALocationThatWasNotAllowed() {
    String outside = folder.resolve("outside").toString();
    String metadata =
        admin
            .ok("GET /iceberg/v1/main/namespaces/default/tables/theirs")
            .text("/metadata-location");
    Tarn tarn = ana.tarn();
    Name name = SCHEMA.child("mine");

    assertForbidden(
        () ->
            tarn.tables()
                .create(
                    name,
                    TableDefinition.newBuilder("delta")
                        .column("id", Type.INT)
                        .location(outside)
                        .build()));
    assertForbidden(
        () ->
            tarn.tables()
                .create(
                    name,
                    TableDefinition.newBuilder("iceberg")
                        .column("id", Type.INT)
                        .option("write.metadata.path", outside)
                        .build()));
    assertForbidden(() -> tarn.filesets().create(name, FilesetDefinition.at(outside, null)));
    assertForbidden(
        () ->
            tarn.schemas()
                .create(name, new SchemaDefinition(null, Map.of("location-x", outside), null)));
    assertForbidden(
        () ->
            tarn.catalogs()
                .create(
                    Name.of("default", "mine"),
                    new CatalogDefinition(
                        CatalogType.RELATIONAL, "tarn", null, Map.of(), outside)));
    assertForbidden(
        () ->
            tarn.views()
                .create(
                    name,
                    new ViewDefinition(
                        Query.of(List.of(), List.of(new Representation("spark", "x"))),
                        null,
                        Map.of("write.metadata.path", outside))));
    Map.of(
            ICEBERG + "/tables", "{'name':'mine','location':'" + outside + "'," + SCHEMA_JSON + "}",
            ICEBERG + "/register", "{'name':'mine','metadata-location':'" + metadata + "'}",
            ICEBERG + "/register-view", "{'name':'mine','metadata-location':'" + metadata + "'}",
            ICEBERG + "/views", "{'name':'mine','location':'" + outside + "'}",
            PAIMON + "/tables",
                "{'identifier':{'database':'default','object':'mine'},'schema':{'options':{'path':'"
                    + outside
                    + "'}}}",
            PAIMON + "/register",
                "{'identifier':{'database':'default','object':'mine'},'path':'" + outside + "'}")
        .forEach(
            (request, body) ->
                assertThat(ana.call(request, body).status()).as(request).isEqualTo(403));
    assertThat(folder.resolve("outside")).doesNotExist();
  }

  @Test
  void aTablesFilesStayInItsFolderWhateverThePathIsSpelledLike() throws IOException {
    String mine = createTable(ana, "mine", "iceberg").location();
    Path own = Location.parse(mine).toPath();
    Files.createSymbolicLink(own.resolve("link"), Location.parse(theirs).toPath());

    for (String path :
        List.of(
            theirs, mine + "/../x", mine + "/%2E%2E/x", mine + "/link/data", mine + "-sibling")) {
      assertThat(commit("{'action':'set-properties','updates':{'write.data.path':'" + path + "'}}"))
          .as(path)
          .isEqualTo(403);
      assertThat(commit("{'action':'set-location','location':'" + path + "'}"))
          .as(path)
          .isEqualTo(403);
      assertForbidden(
          () ->
              ana.tarn()
                  .tables()
                  .alter(
                      SCHEMA.child("mine"),
                      List.of(Change.setProperty("write.metadata.path", path))));
    }
    assertThat(
            commit(
                "{'action':'set-properties','updates':{'write.data.path':'file:"
                    + own
                    + "/elsewhere'}}"))
        .isEqualTo(200);

    Name paimon = createTable(ana, "paimon", "paimon").name();
    assertForbidden(
        () ->
            ana.tarn()
                .tables()
                .alter(paimon, List.of(Change.setProperty("data-file.external-paths", theirs))));
    assertThat(
            ana.call(
                    PAIMON + "/tables/paimon",
                    "{'changes':[{'action':'setOption','key':'data-file.path-directory','value':'/etc'}]}")
                .status())
        .isEqualTo(403);
  }

  @Test
  void aStagedCreateEndsInTheFolderThatTarnChose() {
    String location =
        ana.ok(ICEBERG + "/tables", "{'name':'mine','stage-create':true," + SCHEMA_JSON + "}")
            .text("/metadata/location");
    String commit =
        """
        {'requirements':[{'type':'assert-create'}],'updates':[{'action':'add-schema',%s},{'action':'set-current-schema','schema-id':-1},
        {'action':'add-spec','spec':{'spec-id':0,'fields':[]}},{'action':'set-default-spec','spec-id':-1},
        {'action':'add-sort-order','sort-order':{'order-id':0,'fields':[]}},{'action':'set-default-sort-order','sort-order-id':-1},
        {'action':'set-location','location':'LOCATION'}]}"""
            .replace("%s", SCHEMA_JSON);

    assertThat(ana.call(ICEBERG + "/tables/mine", commit.replace("LOCATION", theirs)).status())
        .isEqualTo(403);
    ana.ok(ICEBERG + "/tables/mine", commit.replace("LOCATION", location));
    assertThat(ana.tarn().tables().load(SCHEMA.child("mine")).managed()).isTrue();
  }

  private int commit(String update) {
    return ana.call(ICEBERG + "/tables/mine", "{'updates':[" + update + "]}").status();
  }
}
