package dev.tarn.server.access;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tarn.api.CatalogDefinition;
import dev.tarn.api.CatalogType;
import dev.tarn.api.Name;
import dev.tarn.api.ObjectKind;
import dev.tarn.api.SchemaDefinition;
import dev.tarn.api.Tarn;
import dev.tarn.api.access.Privilege;
import dev.tarn.api.error.AlreadyExistsException;
import dev.tarn.api.rows.PendingTable;
import dev.tarn.api.rows.Row;
import dev.tarn.api.table.TableDefinition;
import dev.tarn.api.table.TableInfo;
import dev.tarn.api.type.Type;
import dev.tarn.server.TestServer;
import dev.tarn.storage.Location;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.junit.jupiter.api.Test;

/** Tables whose files are written before they exist. */
class NewTablesTest extends Guarded {
  private static final List<String> FORMATS = List.of("delta", "iceberg", "paimon");

  @Test
  void whoeverMayCreateATableCreatesItWithItsRowsAndNobodyElseCanTakeIt() {
    assertForbidden(() -> ana.tarn().beginTable(SCHEMA.child("t"), definition("delta")));
    admin.grant("ana", ObjectKind.SCHEMA, "default.main.default", Privilege.CREATE_TABLE);
    assertForbidden(
        () ->
            ana.tarn()
                .beginTable(SCHEMA.child("t"), definition("delta").withLocation(folder + "/t")));
    UUID others =
        admin.tarn().staging().stage(SCHEMA.child("delta"), definition("delta")).table().id();
    assertForbidden(() -> ana.tarn().staging().publish(SCHEMA.child("delta"), others, null));
    assertForbidden(() -> ana.tarn().staging().discard(SCHEMA.child("delta"), others));

    for (String format : FORMATS) {
      TableInfo table = create(ana.tarn(), SCHEMA.child(format), format);

      assertThat(table.managed()).isTrue();
      assertThat(ana.tarn().rows(table).history()).isNotEmpty();
      assertThat(admin.tarn().access().owner(table(format))).isEqualTo(ANA);
    }
  }

  @Test
  void inAFederatedCatalogATryThatDiedGivesWayToTheNext() {
    Map<String, String> backends = Map.of("iceberg", "memory", "paimon", "filesystem");
    backends.forEach(
        (format, backend) -> {
          Tarn tarn = admin.tarn();
          Name table = Name.of("default", format, "s", "t");
          tarn.catalogs()
              .create(
                  table.prefix(2),
                  new CatalogDefinition(
                      CatalogType.RELATIONAL,
                      "lakehouse-" + format,
                      null,
                      Map.of(
                          "catalog-backend",
                          backend,
                          "warehouse",
                          folder.resolve(format).toString()),
                      null));
          tarn.schemas().create(table.parent(), SchemaDefinition.empty());
          tarn.beginTable(table, definition(format));

          assertThat(create(tarn, table, format).properties())
              .doesNotContainKey("tarn.unfinished-load");
          assertThatThrownBy(() -> create(tarn, table, format))
              .isInstanceOf(AlreadyExistsException.class);
        });
  }

  /** These are the requests of Trino's REST catalog, which wants the new table's folder empty. */
  @Test
  void trinoStagesATableWhereThereIsNoStorageRoot() {
    admin.grant("ana", ObjectKind.SCHEMA, "default.main.default", Privilege.CREATE_TABLE);
    String namespace = "/iceberg/v1/main/namespaces/default";
    String schema =
        "{'type':'struct','schema-id':0,'fields':[{'id':1,'name':'id','required':false,'type':'int'}]}";
    String stage =
        "{'name':'t','stage-create':true,'location':'%s/t','schema':%s}"
            .formatted(ana.ok("GET " + namespace).text("/properties/location"), schema);

    // The first statement fails, and sends no more.
    ana.ok("POST " + namespace + "/tables", stage);
    assertThat(ana.call("GET " + namespace + "/tables/t").status()).isEqualTo(404);
    TestServer.Answer staged = ana.ok("POST " + namespace + "/tables", stage);
    String location = staged.text("/metadata/location");
    assertThat(Location.parse(location).toPath()).doesNotExist();
    ana.ok(
        "POST " + namespace + "/tables/t",
        """
        {'requirements':[{'type':'assert-create'}],'updates':[{'action':'assign-uuid','uuid':'%s'},
         {'action':'upgrade-format-version','format-version':2},
         {'action':'add-schema','schema':%s},{'action':'set-current-schema','schema-id':-1},
         {'action':'add-spec','spec':{'spec-id':0,'fields':[]}},{'action':'set-default-spec','spec-id':-1},
         {'action':'add-sort-order','sort-order':{'order-id':0,'fields':[]}},
         {'action':'set-default-sort-order','sort-order-id':-1},{'action':'set-location','location':'%s'}]}"""
            .formatted(staged.text("/metadata/table-uuid"), schema, location));

    assertThat(ana.tarn().tables().load(SCHEMA.child("t")).managed()).isTrue();
  }

  private static TableDefinition definition(String format) {
    return TableDefinition.newBuilder(format).column("id", Type.INT).build();
  }

  private static TableInfo create(Tarn tarn, Name name, String format) {
    try (PendingTable table = tarn.beginTable(name, definition(format))) {
      return table.create(List.of(Row.of(1)).iterator()).table();
    }
  }
}
