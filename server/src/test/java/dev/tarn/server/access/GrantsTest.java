package dev.tarn.server.access;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tarn.api.CatalogDefinition;
import dev.tarn.api.Change;
import dev.tarn.api.Move;
import dev.tarn.api.Name;
import dev.tarn.api.ObjectKind;
import dev.tarn.api.ObjectRef;
import dev.tarn.api.Page;
import dev.tarn.api.PageRequest;
import dev.tarn.api.PrincipalChange;
import dev.tarn.api.SchemaDefinition;
import dev.tarn.api.access.Grant;
import dev.tarn.api.access.Principals;
import dev.tarn.api.access.Privilege;
import dev.tarn.api.access.Tokens;
import dev.tarn.api.error.ForbiddenException;
import dev.tarn.api.error.NotFoundException;
import dev.tarn.api.rows.Row;
import dev.tarn.api.table.Tables;
import dev.tarn.server.TestServer;
import java.time.Instant;
import java.util.List;
import java.util.UUID;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class GrantsTest extends Guarded {
  private static final String LAKE = "/api/metalakes/default";
  private static final List<String> LOADS =
      List.of(
          "/iceberg/v1/main/namespaces/default/tables/ice",
          "/paimon/v1/main/databases/default/tables/pai",
          "/api/2.1/unity-catalog/tables/main.default.ice",
          LAKE + "/catalogs/main/schemas/default/tables/pai");

  @Test
  void aGrantThroughUnityBindsEveryProtocolAndSoDoesItsRevoke() {
    createTable(admin, "ice", "iceberg");
    createTable(admin, "pai", "paimon");
    String permissions = "PATCH /api/2.1/unity-catalog/permissions/schema/main.default";
    assertThat(loads()).containsOnly(403);

    assertThat(
            admin
                .ok(permissions, "{'changes':[{'principal':'ana','add':['SELECT']}]}")
                .text("/privilege_assignments/0/privileges/0"))
        .isEqualTo("SELECT");
    assertThat(loads()).containsOnly(200);
    assertThat(loads()).as("again, from whatever is cached").containsOnly(200);

    admin.ok(permissions, "{'changes':[{'principal':'ana','remove':['SELECT']}]}");
    assertThat(loads()).containsOnly(403);
  }

  @Test
  void aRoleThroughGravitinoReachesAGroupsMembersUntilAnyLinkIsCut() {
    createTable(admin, "ice", "iceberg");
    createTable(admin, "pai", "paimon");
    admin.ok("POST " + LAKE + "/groups", "{'name':'analysts'}");
    admin.ok(
        "POST " + LAKE + "/roles",
        "{'name':'reader','securableObjects':[{'type':'CATALOG','fullName':'main','privileges':[{'name':'SELECT_TABLE','condition':'ALLOW'}]}]}");
    admin.ok("PUT " + LAKE + "/permissions/groups/analysts/grant", "{'roleNames':['reader']}");
    Principals users = admin.tarn().users();
    users.alter(ANA.name(), List.of(new PrincipalChange.Join(ObjectKind.GROUP, "analysts")));
    assertThat(loads()).containsOnly(200);
    assertThat(
            admin
                .ok("GET /api/2.1/unity-catalog/permissions/catalog/main?principal=reader")
                .text("/privilege_assignments/0/privileges/0"))
        .isEqualTo("SELECT");

    admin.ok(
        "PUT " + LAKE + "/permissions/roles/reader/table/main.default.pai/grant",
        "{'privileges':[{'name':'SELECT_TABLE','condition':'DENY'}]}");
    admin.grant(
        "ana",
        ObjectKind.TABLE,
        "default.main.default.pai",
        Privilege.SELECT_TABLE,
        Privilege.MODIFY_TABLE);
    assertThat(loads()).as("a denial wins").containsExactly(200, 403, 200, 403);

    users.alter(ANA.name(), List.of(new PrincipalChange.SetActive(false)));
    assertThat(loads()).containsOnly(403);
    users.alter(ANA.name(), List.of(new PrincipalChange.SetActive(true)));
    admin.ok("DELETE " + LAKE + "/roles/reader");
    admin.ok("POST " + LAKE + "/roles", "{'name':'reader'}");
    assertThat(loads())
        .as("a new role of the name inherits nothing")
        .containsExactly(403, 200, 403, 200);
  }

  @Test
  void aCreatorOwnsUntilOwnershipIsGivenAwayAndAWriterIsNoOwner() {
    TestServer ben = admin.addUser("ben");
    admin.grant(
        "ben", ObjectKind.CATALOG, "default.main", Privilege.USE_CATALOG, Privilege.USE_SCHEMA);
    admin.grant("ana", ObjectKind.SCHEMA, "default.main.default", Privilege.CREATE_TABLE);
    Name name = createTable(ana, "t", "iceberg").name();
    ObjectRef benRef = ana.tarn().access().principal(Name.of("default", "ben"));
    assertThat(ana.tarn().access().owner(table("t"))).isEqualTo(ANA);

    ana.tarn()
        .access()
        .change(List.of(), List.of(Grant.allow(table("t"), benRef, Privilege.MODIFY_TABLE)));
    ben.tarn().rows(ben.tarn().tables().load(name)).append(List.of(Row.of(1)).iterator());
    assertForbidden(() -> ben.tarn().tables().drop(name));
    assertForbidden(() -> ben.tarn().tables().alter(name, List.of(Change.rename("mine"))));
    assertForbidden(
        () ->
            ben.tarn()
                .access()
                .change(
                    List.of(), List.of(Grant.allow(table("t"), benRef, Privilege.MANAGE_GRANTS))));

    ana.ok("PUT " + LAKE + "/owners/table/main.default.t", "{'name':'ben','type':'USER'}");
    assertForbidden(() -> ana.tarn().tables().load(name));
    assertThat(ana.tarn().tables().names(SCHEMA, new PageRequest(null, 10)).items()).isEmpty();
    ben.tarn().tables().drop(name);
  }

  @Test
  void aNewUserOfADeletedOnesNameHasNothingOfWhatThatOneMade() {
    admin.grant("ana", ObjectKind.SCHEMA, "default.main.default", Privilege.CREATE_TABLE);
    Name kept = createTable(ana, "kept", "iceberg").name();
    ana.tarn().tables().drop(createTable(ana, "dropped", "iceberg").name());
    UUID dropped = ana.tarn().trash().list().get(0).id();
    String staged =
        ana.ok(
                "POST /api/2.1/unity-catalog/staging-tables",
                "{'name':'staged','catalog_name':'main','schema_name':'default'}")
            .text("/id");
    String keys = "POST /api/2.1/unity-catalog/temporary-table-credentials";
    String forStaged = "{'table_id':'" + staged + "','operation':'READ_WRITE'}";
    ana.ok(keys, forStaged);

    admin.tarn().users().drop(ANA.name());
    TestServer next = admin.addUser("ana");
    admin.grant(
        "ana", ObjectKind.CATALOG, "default.main", Privilege.USE_CATALOG, Privilege.USE_SCHEMA);

    assertThat(admin.tarn().access().owner(table("kept"))).isNull();
    assertThat(next.tarn().tables().names(SCHEMA, new PageRequest(null, 10)).items()).isEmpty();
    assertForbidden(() -> next.tarn().tables().drop(kept));
    assertForbidden(() -> next.tarn().trash().restore(dropped, null));
    assertThat(next.call(keys, forStaged).status()).isEqualTo(403);
  }

  @Test
  void unityAndPaimonNameWhoeverOwnsNow() {
    admin.addUser("ben");
    admin.grant("ana", ObjectKind.SCHEMA, "default.main.default", Privilege.CREATE_TABLE);
    createTable(ana, "t", "paimon");
    String unity = "GET /api/2.1/unity-catalog/tables";
    Supplier<Stream<String>> owners =
        () ->
            Stream.of(
                    admin.ok(unity + "/main.default.t").json(),
                    admin
                        .ok(unity + "?catalog_name=main&schema_name=default")
                        .json()
                        .at("/tables/0"),
                    admin.ok("GET /paimon/v1/main/databases/default/tables/t").json())
                .map(table -> table.path("owner").asText("anonymous"));
    assertThat(owners.get()).containsOnly("ana");

    ana.ok("PUT " + LAKE + "/owners/table/main.default.t", "{'name':'ben','type':'USER'}");
    assertThat(owners.get()).containsOnly("ben");

    admin.tarn().users().drop(Name.of("default", "ben"));
    admin.addUser("ben");
    assertThat(owners.get()).containsOnly("anonymous");
  }

  @Test
  void aTableMovesOnlyToWhereItsOwnerMayCreate() {
    Name other =
        admin
            .tarn()
            .schemas()
            .create(SCHEMA.parent().child("other"), SchemaDefinition.empty())
            .name();
    admin
        .tarn()
        .access()
        .setOwner(new ObjectRef(ObjectKind.TABLE, createTable(admin, "t", "iceberg").name()), ANA);
    List<Move> move = List.of(new Move(other.child("t")));

    assertForbidden(() -> ana.tarn().tables().alter(SCHEMA.child("t"), move));
    admin.grant("ana", ObjectKind.SCHEMA, "default.main.other", Privilege.CREATE_TABLE);
    ana.tarn().tables().alter(SCHEMA.child("t"), move);

    assertThat(admin.tarn().access().owner(new ObjectRef(ObjectKind.TABLE, other.child("t"))))
        .isEqualTo(ANA);
  }

  @Test
  void pagesAreFullOfWhatMayBeSeenAndTheirTokensNameNothingElse() {
    IntStream.range(10, 30).forEach(i -> createTable(admin, "t" + i, "csv"));
    List<String> shown = List.of("t11", "t17", "t18", "t25");
    shown.forEach(
        name ->
            admin.grant(
                "ana", ObjectKind.TABLE, "default.main.default." + name, Privilege.SELECT_TABLE));
    Tables tables = ana.tarn().tables();

    assertThat(tables.names(SCHEMA, new PageRequest(null, 3)))
        .isEqualTo(new Page<>(shown.subList(0, 3), "t18"));
    assertThat(tables.list(SCHEMA, new PageRequest("t18", 1)).map(table -> table.name().last()))
        .isEqualTo(new Page<>(List.of("t25"), null));

    admin.grant("ana", ObjectKind.CATALOG, "default.main", Privilege.SELECT_TABLE);
    admin
        .tarn()
        .access()
        .change(List.of(), List.of(Grant.deny(table("t17"), ANA, Privilege.SELECT_TABLE)));
    assertThat(tables.names(SCHEMA, new PageRequest(null, 100)).items())
        .hasSize(19)
        .doesNotContain("t17");
  }

  @Test
  void whatIsMissingIsToldOnlyWhereTheCallerMayLook() {
    Name hidden =
        admin
            .tarn()
            .catalogs()
            .create(Name.of("default", "hidden"), CatalogDefinition.nativeCatalog())
            .name();
    UUID id = createTable(admin, "secret_plans", "csv").id();

    assertThat(ana.tarn().metalake("default").listCatalogs()).containsExactly("main");
    assertThatThrownBy(() -> ana.tarn().tables().load(SCHEMA.child("absent")))
        .isInstanceOf(NotFoundException.class);
    assertForbidden(() -> ana.tarn().schemas().load(hidden.child("absent")));
    assertForbidden(() -> ana.tarn().metalakes().load("absent"));
    assertThatThrownBy(() -> ana.tarn().tables().loadById(id))
        .isInstanceOf(ForbiddenException.class)
        .message()
        .doesNotContain("secret_plans");
    assertThat(ana.tarn().users().names(SCHEMA.prefix(1), new PageRequest(null, 10)).items())
        .containsExactly("ana");
  }

  @Test
  void scimMakesFindsSuspendsAndDeletesAUser() {
    String users = "/api/1.0/unity-control/scim2/Users";
    String id =
        admin
            .ok(
                "POST " + users,
                "{'displayName':'Build robot','emails':[{'value':'ci@example.com','primary':true}]}")
            .text("/id");
    TestServer robot =
        admin.as(
            admin
                .tarn()
                .tokens()
                .create(
                    new Tokens.Request(
                        "ci@example.com", false, null, Instant.now().plusSeconds(600)))
                .secret());

    assertThat(admin.ok("GET " + users + "?filter=userName+eq+%22CI@example.com%22").all("id"))
        .containsExactly(id);
    assertThat(robot.ok("GET /api/1.0/unity-control/scim2/Me").text("/displayName"))
        .isEqualTo("Build robot");
    admin.ok(
        "PATCH " + users + "/" + id,
        "{'Operations':[{'op':'Replace','path':'active','value':'False'}]}");
    assertThat(robot.call("GET " + LAKE).status()).isEqualTo(403);

    admin.ok("DELETE " + users + "/" + id);
    admin.ok("POST " + users, "{'userName':'ci@example.com'}");
    assertThat(robot.call("GET " + LAKE).status())
        .as("the token of the earlier user")
        .isEqualTo(401);
  }

  private List<Integer> loads() {
    return LOADS.stream().map(path -> ana.call("GET " + path).status()).toList();
  }
}
