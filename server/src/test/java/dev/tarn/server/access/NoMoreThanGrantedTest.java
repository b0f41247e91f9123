package dev.tarn.server.access;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tarn.api.Change;
import dev.tarn.api.DropMode;
import dev.tarn.api.Name;
import dev.tarn.api.ObjectKind;
import dev.tarn.api.ObjectRef;
import dev.tarn.api.SchemaDefinition;
import dev.tarn.api.Tarn;
import dev.tarn.api.access.Grant;
import dev.tarn.api.access.PrincipalDefinition;
import dev.tarn.api.access.Privilege;
import dev.tarn.api.access.Tokens;
import dev.tarn.api.error.InvalidArgumentException;
import dev.tarn.api.fileset.FilesetDefinition;
import dev.tarn.api.storage.LocationDefinition;
import dev.tarn.api.table.TableDefinition;
import dev.tarn.api.type.Type;
import dev.tarn.server.TestServer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Roundabout ways to a location, a name or a right that the caller was not given. */
class NoMoreThanGrantedTest extends Guarded {
  private static final Name METALAKE = SCHEMA.prefix(1);
  private static final Name OWN = SCHEMA.parent().child("own");

  private Path open;

  @BeforeEach
  void openAFolder() throws IOException {
    open = Files.createDirectory(folder.toRealPath().resolve("open"));
    admin
        .tarn()
        .externalLocations()
        .create(METALAKE.child("open"), new LocationDefinition(open.toString(), null, null));
    admin.grant(
        "ana",
        ObjectKind.EXTERNAL_LOCATION,
        "default.open",
        Privilege.CREATE_MANAGED_STORAGE,
        Privilege.CREATE_EXTERNAL_VOLUME);
    admin.grant(
        "ana",
        ObjectKind.CATALOG,
        "default.main",
        Privilege.CREATE_SCHEMA,
        Privilege.CREATE_FILESET);
  }

  @Test
  void aPlaceholderDoesNotLeadOutOfAStorageRoot() {
    Map<String, String> ways =
        Map.of(
            open + "/.{{p}}./outside",
            "",
            open + "/{{p}}/../outside",
            "",
            "file://" + open + "/%2{{p}}%2{{p}}/outside",
            "e");
    ways.forEach(
        (root, value) -> {
          Name schema = SCHEMA.parent().child("s" + root.length());
          ana.tarn()
              .schemas()
              .create(schema, new SchemaDefinition(null, Map.of("location-a", root), null));
          assertThatThrownBy(
                  () ->
                      ana.tarn()
                          .filesets()
                          .create(
                              schema.child("f"),
                              new FilesetDefinition(
                                  true, Map.of(), null, Map.of("placeholder-p", value))),
                  root)
              .isInstanceOf(InvalidArgumentException.class);
        });
    assertThat(folder.resolve("outside")).doesNotExist();
  }

  @Test
  void anOverlapDoesNotNameWhatIsInTheWay() {
    admin
        .tarn()
        .filesets()
        .create(SCHEMA.child("layoffs"), FilesetDefinition.at(open + "/x", null));
    ana.tarn().schemas().create(OWN, new SchemaDefinition(null, Map.of(), open + "/x/in"));
    assertThatThrownBy(
            () -> ana.tarn().filesets().create(OWN.child("f"), FilesetDefinition.at(null, null)))
        .hasMessageContaining("overlaps")
        .hasMessageNotContaining("layoffs");
    assertThatThrownBy(
            () ->
                ana.tarn()
                    .tables()
                    .create(
                        OWN.child("t"),
                        TableDefinition.newBuilder("iceberg").column("id", Type.INT).build()))
        .hasMessageContaining("overlaps")
        .hasMessageNotContaining("layoffs");
  }

  @Test
  void aRestoreDoesNotTakeBackAFolderThatAnotherHasUsedSince() {
    UUID schema = ana.tarn().schemas().create(OWN, new SchemaDefinition(null, Map.of(), null)).id();
    ana.tarn().filesets().create(OWN.child("f"), FilesetDefinition.at(open + "/x", null));
    ana.tarn().schemas().drop(OWN, true);
    admin
        .tarn()
        .filesets()
        .create(SCHEMA.child("theirs"), FilesetDefinition.at(open + "/x/theirs", null));
    assertForbidden(() -> ana.tarn().trash().restore(schema, null));
    admin.tarn().filesets().drop(SCHEMA.child("theirs"));
    assertForbidden(() -> ana.tarn().trash().restore(schema, null));
    assertThat(admin.tarn().trash().restore(schema, null).name()).isEqualTo(OWN);
  }

  @Test
  void anOwnerDoesNotBringBackARoleThatSomeoneElseDropped() {
    admin.grant("ana", ObjectKind.METALAKE, "default", Privilege.CREATE_ROLE);
    Name role = METALAKE.child("readers");
    UUID id = ana.tarn().roles().create(role, PrincipalDefinition.EMPTY).id();
    ana.tarn().roles().drop(role);
    ana.tarn().trash().restore(id, null);
    admin.tarn().roles().drop(role);
    assertForbidden(() -> ana.tarn().trash().restore(id, null));
    assertThat(ana.tarn().trash().list()).isEmpty();
  }

  @Test
  void aUsersOwnGrantsDoNotNameHiddenObjects() {
    admin.tarn().filesets().create(SCHEMA.child("layoffs"), FilesetDefinition.at(null, null));
    Grant denial =
        Grant.deny(
            new ObjectRef(ObjectKind.FILESET, SCHEMA.child("layoffs")),
            ANA,
            Privilege.READ_FILESET);
    admin.tarn().access().change(List.of(), List.of(denial));
    assertThat(ana.tarn().access().to(ANA)).isNotEmpty().doesNotContain(denial);
    admin.grant("ana", ObjectKind.METALAKE, "default", Privilege.MANAGE_GRANTS);
    assertThat(ana.tarn().access().to(ANA)).contains(denial);
  }

  @Test
  void aNewUserDoesNotInheritTheTokensOfOneWhoWentWithAMetalake() {
    Tarn tarn = admin.tarn();
    tarn.metalakes().create("old", null, Map.of());
    tarn.users().create(Name.of("old", "bob"), PrincipalDefinition.EMPTY);
    TestServer bob =
        admin.as(
            tarn.tokens()
                .create(new Tokens.Request("bob", false, null, Instant.now().plusSeconds(3600)))
                .secret());
    tarn.metalakes().drop("old", DropMode.FORCE);
    admin.addUser("bob");
    assertThat(bob.call("GET /api/metalakes/default").status()).isEqualTo(401);
  }

  @Test
  void theHistoryNamesATokenByItsUserAndNotByItsHash() {
    assertThat(admin.tarn().activity().history(null, 0, 100).events())
        .filteredOn(event -> event.object().kind() == ObjectKind.TOKEN)
        .extracting(event -> event.object().name().last())
        .containsExactly("ana", "admin");
  }

  @Test
  void aKeptListEndsWithAnyChangeToWhatTheCallerMaySee() {
    List.of("a", "b")
        .forEach(
            name ->
                admin
                    .tarn()
                    .tables()
                    .create(
                        SCHEMA.child(name),
                        TableDefinition.newBuilder("csv")
                            .column("id", Type.INT)
                            .location(open + "/" + name)
                            .build()));
    assertListed();
    admin.grant("ana", ObjectKind.TABLE, "default.main.default.a", Privilege.SELECT_TABLE);
    assertListed("a");
    admin.tarn().tables().alter(SCHEMA.child("a"), List.of(Change.rename("c")));
    assertListed("c");
    admin.tarn().access().setOwner(table("b"), ANA);
    assertListed("b", "c");
    admin
        .tarn()
        .access()
        .change(List.of(Grant.allow(table("c"), ANA, Privilege.SELECT_TABLE)), List.of());
    assertListed("b");
    admin.grant("ana", ObjectKind.CATALOG, "default.main", Privilege.SELECT_TABLE);
    assertListed("b", "c");
    admin
        .tarn()
        .access()
        .change(List.of(), List.of(Grant.deny(table("c"), ANA, Privilege.SELECT_TABLE)));
    assertListed("b");
  }

  private void assertListed(String... names) {
    for (int time = 0; time < 2; time++) {
      assertThat(
              ana.ok("GET /api/metalakes/default/catalogs/main/schemas/default/tables").all("name"))
          .containsExactly(names);
    }
  }
}
