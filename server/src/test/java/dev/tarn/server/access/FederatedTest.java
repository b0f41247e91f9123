package dev.tarn.server.access;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tarn.api.CatalogDefinition;
import dev.tarn.api.CatalogType;
import dev.tarn.api.Name;
import dev.tarn.api.ObjectKind;
import dev.tarn.api.PageRequest;
import dev.tarn.api.SchemaDefinition;
import dev.tarn.api.access.Privilege;
import dev.tarn.api.storage.LocationDefinition;
import dev.tarn.api.table.TableDefinition;
import dev.tarn.api.type.Type;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** The rules in catalogs whose source chooses names and folders. */
class FederatedTest extends Guarded {
  private static final Name DATABASE = Name.of("default", "far", "db");
  private static final TableDefinition TABLE =
      TableDefinition.newBuilder("iceberg").column("id", Type.INT).build();

  @Test
  void aHiveTableIsNotSentElsewhereByItsProperties() {
    // A refusal comes before any call to the source, so this address is never used.
    register("hive", Map.of("metastore.uris", admin.url().replace("http", "thrift")));

    for (String property : List.of("serde.parameter.path", "metadata_location")) {
      TableDefinition table =
          TableDefinition.newBuilder("text")
              .column("id", Type.INT)
              .option("spark.sql.sources.provider", "parquet")
              .option(property, "s3://lake/theirs")
              .build();
      assertForbidden(() -> ana.tarn().tables().create(DATABASE.child("t"), table));
    }
  }

  @Test
  void aSchemaDoesNotTakeAFolderThatHoldsAnothersTable() {
    registerIceberg();
    Path open = folder.resolve("open");
    admin
        .tarn()
        .externalLocations()
        .create(Name.of("default", "open"), new LocationDefinition(open.toString(), null, null));
    admin.grant(
        "ana", ObjectKind.EXTERNAL_LOCATION, "default.open", Privilege.CREATE_MANAGED_STORAGE);
    admin
        .tarn()
        .tables()
        .create(
            SCHEMA.child("theirs"),
            TableDefinition.newBuilder("iceberg")
                .column("id", Type.INT)
                .location(open.resolve("taken/theirs").toString())
                .build());

    assertForbidden(() -> createSchemaAt(open.resolve("taken")));
    createSchemaAt(open.resolve("free"));
  }

  @Test
  void aTableWhoseFilesAreLostIsStillDroppedByItsOwner() throws IOException {
    registerIceberg();
    ana.tarn().schemas().create(DATABASE, SchemaDefinition.empty());
    ana.tarn().tables().create(DATABASE.child("Lost"), TABLE);
    Files.move(folder.resolve("warehouse/db/Lost"), folder.resolve("elsewhere"));

    ana.tarn().tables().drop(DATABASE.child("Lost"));

    assertThat(admin.tarn().tables().names(DATABASE, new PageRequest(null, 10)).items()).isEmpty();
  }

  @Test
  void aRegisteredViewIsInTheHistory() {
    registerIceberg();
    admin.tarn().schemas().create(DATABASE, SchemaDefinition.empty());
    String namespace = "POST /iceberg/v1/far/namespaces/db";
    String file =
        admin
            .ok(
                namespace + "/views",
                "{'name':'first','schema':{'type':'struct','schema-id':0,'fields':[{'id':1,'name':'id','type':'int','required':false}]},'view-version':{'version-id':1,'timestamp-ms':1,'schema-id':0,'summary':{},'default-namespace':['db'],'representations':[{'type':'sql','sql':'SELECT 1','dialect':'spark'}]},'properties':{}}")
            .text("/metadata-location");

    admin.ok(namespace + "/register-view", "{'name':'adopted','metadata-location':'" + file + "'}");

    assertThat(admin.ok("GET /api/tarn/v1/changes?after=0").json().toString()).contains("adopted");
  }

  private void createSchemaAt(Path location) {
    ana.tarn()
        .schemas()
        .create(
            DATABASE, new SchemaDefinition(null, Map.of("location", location.toString()), null));
  }

  private void registerIceberg() {
    register(
        "lakehouse-iceberg",
        Map.of("catalog-backend", "memory", "warehouse", folder.resolve("warehouse").toString()));
  }

  private void register(String provider, Map<String, String> properties) {
    admin
        .tarn()
        .catalogs()
        .create(
            DATABASE.parent(),
            new CatalogDefinition(CatalogType.RELATIONAL, provider, null, properties, null));
    admin.grant(
        "ana",
        ObjectKind.CATALOG,
        "default.far",
        Privilege.USE_CATALOG,
        Privilege.USE_SCHEMA,
        Privilege.CREATE_SCHEMA,
        Privilege.CREATE_TABLE);
  }
}
