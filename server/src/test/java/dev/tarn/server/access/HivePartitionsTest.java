package dev.tarn.server.access;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tarn.api.Name;
import dev.tarn.api.ObjectKind;
import dev.tarn.api.PageRequest;
import dev.tarn.api.SchemaDefinition;
import dev.tarn.api.TableChange;
import dev.tarn.api.access.Privilege;
import dev.tarn.api.table.Layout;
import dev.tarn.api.table.PartitionDefinition;
import dev.tarn.api.table.PartitionFilter;
import dev.tarn.api.table.Partitions;
import dev.tarn.api.table.TableDefinition;
import dev.tarn.api.table.Tables;
import dev.tarn.api.type.Column;
import dev.tarn.api.type.Type;
import dev.tarn.storage.Location;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** A user who may create tables gets no other folder by way of a Hive table or its partitions. */
class HivePartitionsTest extends Guarded {
  private static final Name MINE = SCHEMA.child("mine");
  private static final TableDefinition MANAGED =
      TableDefinition.of("text", List.of(Column.of("id", Type.INT), Column.of("day", Type.INT)))
          .withLayout(Layout.partitionedBy(List.of("day")))
          .withProperties(Map.of("table-type", "MANAGED_TABLE"));

  @Test
  void onlyTheTablesOwnFolderNeedsNoOtherRight() throws IOException {
    String theirs = createTable(admin, "theirs", "iceberg").location();
    admin.grant("ana", ObjectKind.CATALOG, "default.main", Privilege.CREATE_TABLE);
    Tables tables = ana.tarn().tables();
    Partitions partitions = ana.tarn().partitions();
    String home =
        Location.parse(theirs)
            .parent()
            .resolve(admin.tarn().schemas().load(SCHEMA).id() + "/mine")
            .toString();

    assertForbidden(() -> tables.create(MINE, MANAGED.withLocation(theirs)));
    assertForbidden(() -> tables.create(MINE, MANAGED.withLocation(home + "2")));
    assertForbidden(
        () ->
            tables.create(
                MINE,
                MANAGED.withProperties(
                    Map.of(
                        "table-type",
                        "MANAGED_TABLE",
                        "spark.sql.sources.provider",
                        "csv",
                        "serde.parameter.path",
                        theirs))));
    tables.create(MINE, MANAGED.withLocation(home));
    assertForbidden(
        () ->
            tables.alter(
                MINE, List.of(new TableChange.Redefine(MANAGED.withLocation(theirs), false))));

    assertForbidden(() -> partitions.add(MINE, List.of(day(1, theirs))));
    assertForbidden(() -> partitions.addMissing(MINE, List.of(day(1, home + "/../other"))));
    partitions.add(MINE, List.of(day(1, home + "/first")));
    assertForbidden(() -> partitions.alter(MINE, List.of(day(1, theirs))));
    assertForbidden(() -> partitions.rename(MINE, "day=1", day(2, theirs)));

    // She may keep a folder that an administrator chose, and cannot delete it.
    admin.tarn().partitions().add(MINE, List.of(day(3, theirs)));
    partitions.alter(MINE, List.of(day(3, theirs)));
    assertThat(
            partitions
                .names(MINE, PartitionFilter.parse("day >= 2"), new PageRequest(null, 9))
                .items())
        .containsExactly("day=3");
    partitions.drop(MINE, "day=3");
    assertThat(Location.parse(theirs).toPath().resolve("metadata")).isNotEmptyDirectory();

    // A root may hold files that no table of Tarn's names.
    Name rooted = SCHEMA.parent().child("rooted");
    Path unknown = Files.createDirectories(folder.resolve("root/unknown"));
    Files.writeString(unknown.resolve("part-0"), "1");
    admin
        .tarn()
        .schemas()
        .create(rooted, new SchemaDefinition(null, Map.of(), folder.resolve("root").toString()));
    assertForbidden(
        () -> tables.create(rooted.child("unknown"), MANAGED.withLocation(unknown.toString())));
    assertThat(
            tables
                .create(
                    rooted.child("fresh"),
                    MANAGED.withLocation(folder.resolve("root/fresh").toString()))
                .managed())
        .isTrue();
  }

  @Test
  void gravitinosRoutesCreateAndServeThem() {
    String tables = "/api/metalakes/default/catalogs/main/schemas/default/tables";
    admin.ok(
        "POST " + tables,
        "{'name':'t','columns':[{'name':'id','type':'long'},{'name':'day','type':'date'}],'partitioning':[{'strategy':'identity','fieldName':['day']}],'properties':{'format':'ORC','table-type':'MANAGED_TABLE'}}");
    admin.ok(
        "POST " + tables + "/t/partitions",
        "{'partitions':[{'type':'identity','fieldNames':[['day']],'values':[{'type':'literal','dataType':'date','value':'2030-01-02'}]}]}");
    assertThat(admin.ok("GET " + tables + "/t").text("/table/properties/serde-lib"))
        .endsWith("OrcSerde");
    assertThat(
            admin
                .ok("GET " + tables + "/t/partitions?details=true")
                .text("/partitions/0/properties/location"))
        .endsWith("/day=2030-01-02");
  }

  private static PartitionDefinition day(int day, String location) {
    return new PartitionDefinition(
        List.of(new PartitionDefinition.Value("day", Type.INT, Integer.toString(day))),
        Map.of("location", location));
  }
}
