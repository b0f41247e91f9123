package dev.tarn.acceptance.sql;

import static dev.tarn.acceptance.sql.Lake.HIDDEN;
import static dev.tarn.acceptance.sql.Lake.SCHEMA;
import static dev.tarn.acceptance.sql.Lake.ref;
import static dev.tarn.acceptance.sql.Lake.rows;
import static dev.tarn.acceptance.sql.Lake.user;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tarn.acceptance.Shell;
import dev.tarn.api.Name;
import dev.tarn.api.ObjectKind;
import dev.tarn.api.ObjectRef;
import dev.tarn.api.PrincipalChange;
import dev.tarn.api.SchemaDefinition;
import dev.tarn.api.Tarn;
import dev.tarn.api.ViewChange;
import dev.tarn.api.access.Grant;
import dev.tarn.api.access.PrincipalDefinition;
import dev.tarn.api.access.Privilege;
import dev.tarn.api.access.Tokens;
import dev.tarn.api.error.ForbiddenException;
import dev.tarn.api.error.InvalidArgumentException;
import dev.tarn.api.rows.Row;
import dev.tarn.api.table.TableDefinition;
import dev.tarn.api.table.TableInfo;
import dev.tarn.api.type.Column;
import dev.tarn.api.type.Type;
import dev.tarn.api.view.Query;
import dev.tarn.api.view.Representation;
import dev.tarn.api.view.ViewDefinition;
import java.io.IOException;
import java.net.URI;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** On the server a view runs with its owner's rights, and lends no more than it shows. */
class ViewsIT {
  private static final String OPEN_ROWS = "SELECT word FROM main.default.secret WHERE id = 1";
  private static final String ALL_ROWS = "SELECT word FROM main.default.secret";
  private static final ObjectRef SECRET = ref(ObjectKind.TABLE, "secret");

  private static Lake lake;
  private static Tarn owner;
  private static Tarn reader;

  @BeforeAll
  static void start(@TempDir Path folder) {
    lake = new Lake(folder, "");
    lake.table("secret", "iceberg");
    owner = trusted("owner");
    reader = lake.addUser("reader", Privilege.CREATE_VIEW);
    share(owner, "open", OPEN_ROWS);
  }

  @AfterAll
  static void stop() {
    lake.close();
  }

  @Test
  void aViewGuardsItsTable() {
    assertThat(rows(reader, "FROM open")).containsExactly(Row.of("open"));
    assertForbidden("FROM open, secret", "SELECT_TABLE");
    create(owner, "unshared", OPEN_ROWS, "word");
    assertForbidden("FROM unshared", "SELECT_VIEW");
  }

  @Test
  void theCurrentUserWithinItIsWhoeverSentTheStatement() {
    share(
        owner,
        "personal",
        "SELECT current_user FROM secret WHERE id = 1 AND session_user = 'reader'");

    assertThat(rows(reader, "SELECT word, user FROM personal"))
        .containsExactly(Row.of("reader", "reader"));
    assertThat(rows(owner, "FROM personal")).isEmpty();
  }

  @Test
  void theCommandLineTurnsToTheServerForIt() {
    String token =
        reader
            .tokens()
            .create(new Tokens.Request("reader", false, null, Instant.now().plusSeconds(600)))
            .secret();

    assertThat(
            lake.shell
                .run("TARN_TOKEN=%s tarn sql 'FROM open' --output csv".formatted(token))
                .lines())
        .containsExactly("word", "open");
  }

  @Test
  void theServersErrorDoesNotHideWhyItWasAsked() {
    String full = "JAVA_TOOL_OPTIONS=-Djava.io.tmpdir=missing tarn sql 'SELECT wort FROM open'";

    assertThat(lake.shell.run(full).err())
        .containsSubsequence("failed here first", "missing", "wort");
  }

  @Test
  void eachOfSomeNestedViewsRunsAsItsOwnOwner() {
    Tarn middle = lake.addUser("middle", Privilege.CREATE_VIEW);
    create(owner, "inner_one", OPEN_ROWS, "word");
    share(middle, "outer_one", "FROM inner_one");
    assertThatThrownBy(() -> rows(reader, "FROM outer_one"))
        .isInstanceOf(ForbiddenException.class)
        .hasMessageNotContainingAny("inner_one", "secret");

    lake.grant(user("middle"), ref(ObjectKind.VIEW, "inner_one"), Privilege.SELECT_VIEW);

    assertThat(rows(reader, "FROM outer_one")).containsExactly(Row.of("open"));
    assertForbidden("FROM inner_one", "SELECT_VIEW");
  }

  @Test
  void aViewWithinAnAdministratorsDoesNotGetThoseRights() {
    Tarn planter = lake.addUser("planter", Privilege.CREATE_VIEW);
    create(planter, "planted", ALL_ROWS, "word");
    share(lake.admin, "report", "FROM planted");

    assertForbidden("FROM report", "may not read all");
  }

  @Test
  void noConditionOfTheReadersSeesAHiddenRow() {
    assertThat(rows(reader, "FROM open WHERE if(word = 'open', true, error(word))")).hasSize(1);
    assertThat(rows(reader, "FROM open WHERE word > 'l' AND word < 'n' AND word::INT = 1"))
        .isEmpty();
  }

  @Test
  void explainShowsNothingOfWhatIsBehindIt() {
    for (String explain : List.of("EXPLAIN", "EXPLAIN ANALYZE")) {
      assertThat(rows(reader, explain + " FROM open").toString())
          .doesNotContainIgnoringCase("secret")
          .doesNotContainIgnoringCase("parquet")
          .doesNotContain(HIDDEN, "files");
    }
  }

  @Test
  void onlyItsOwnerIsToldWhyItFails() {
    share(owner, "failing", "SELECT word::INT::VARCHAR FROM secret WHERE id = 2");
    share(owner, "mistyped", "SELECT wort FROM secret");

    assertThatThrownBy(() -> rows(owner, "FROM failing")).hasMessageContaining(HIDDEN);
    for (String view : List.of("failing", "mistyped")) {
      assertThatThrownBy(() -> rows(reader, "FROM " + view))
          .isInstanceOf(InvalidArgumentException.class)
          .hasMessage(
              "The view main.default.%s has failed. Its owner can read it to see why.", view);
    }
  }

  @Test
  void remarksReachTheCallerUnlessTheyAreAboutWhatIsBehindIt() throws IOException {
    TableDefinition words = TableDefinition.newBuilder("csv").column("word", Type.STRING).build();
    TableInfo table = lake.admin.tables().create(SCHEMA.child("words"), words);
    Path files = Files.createDirectories(Path.of(URI.create(table.location())));
    Files.writeString(files.resolve("part.csv"), "word\nopen\n");
    Files.writeString(files.resolve(HIDDEN + ".png"), "no rows");
    share(lake.admin, "worded", "FROM words");
    List<String> remarks = new ArrayList<>();

    reader.sql("FROM worded", SCHEMA, remarks::add).close();
    assertThat(remarks).isEmpty();

    lake.admin.sql("FROM worded", SCHEMA, remarks::add).close();
    assertThat(remarks).singleElement().asString().contains(HIDDEN);
    assertThat(lake.shell.run("tarn sql --remote 'CREATE VIEW told AS SELECT 1 AS n'").err())
        .contains("Created the view main.default.told.");
  }

  @Test
  void oneFromBeforeAuthorsWereRecordedLendsNoRights(@TempDir Path folder) throws IOException {
    Shell shell = new Shell(folder);
    Path archive = Shell.CHECKOUT.resolve("embedded/src/test/resources/formats/1/folder.zip");
    Files.createDirectories(shell.data());
    try (FileSystem old = FileSystems.newFileSystem(archive)) {
      for (String file : List.of("tarn.db", "secret.key")) {
        Files.copy(old.getPath(file), shell.data().resolve(file));
      }
    }
    try (Lake upgraded = new Lake(shell, "")) {
      Tarn ann = upgraded.addUser("ann", Privilege.SELECT_VIEW);
      upgraded.addUser("keeper", Privilege.SELECT_TABLE);
      upgraded.admin.access().setOwner(ref(ObjectKind.VIEW, "cities"), user("keeper"));
      upgraded
          .admin
          .views()
          .alter(SCHEMA.child("cities"), List.of(ViewChange.setProperty("seen", "yes")));

      assertThatThrownBy(() -> rows(ann, "FROM cities"))
          .isInstanceOf(ForbiddenException.class)
          .hasMessageContaining("'ann' lacks SELECT_TABLE");
    }
  }

  @Test
  void itStopsWhileItsOwnerLacksTheRightOrIsGone() {
    share(trusted("leaver"), "left_behind", OPEN_ROWS);
    Grant denial = Grant.deny(SECRET, user("leaver"), Privilege.SELECT_TABLE);
    lake.admin.access().change(List.of(), List.of(denial));
    assertForbidden("FROM left_behind", "may not read all");
    lake.admin.access().change(List.of(denial), List.of());
    assertThat(rows(reader, "FROM left_behind")).hasSize(1);

    lake.admin.users().alter(user("leaver").name(), List.of(new PrincipalChange.SetActive(false)));
    assertForbidden("FROM left_behind", "deleted, disabled");
    lake.admin.users().drop(user("leaver").name());
    trusted("leaver");
    assertForbidden("FROM left_behind", "deleted, disabled");

    lake.admin.access().setOwner(ref(ObjectKind.VIEW, "left_behind"), user("owner"));
    assertForbidden("FROM left_behind", "last author");
    replace(owner, SCHEMA.child("left_behind"), OPEN_ROWS, "word");
    assertThat(rows(reader, "FROM left_behind")).hasSize(1);
  }

  @Test
  void aGroupCanOwnIt() {
    ObjectRef team =
        lake.admin.groups().create(Name.of("default", "team"), PrincipalDefinition.EMPTY).ref();
    share(lake.admin, "teams", OPEN_ROWS);
    lake.admin.access().setOwner(ref(ObjectKind.VIEW, "teams"), team);
    assertForbidden("FROM teams", "may not read all");

    lake.grant(
        team,
        new ObjectRef(ObjectKind.CATALOG, SCHEMA.parent()),
        Privilege.USE_CATALOG,
        Privilege.USE_SCHEMA,
        Privilege.SELECT_TABLE);

    assertThat(rows(reader, "FROM teams")).containsExactly(Row.of("open"));
  }

  @Test
  void givingAViewAwayBorrowsNoRights() {
    share(reader, "gift", ALL_ROWS);
    reader.access().setOwner(ref(ObjectKind.VIEW, "gift"), user("owner"));
    assertForbidden("FROM gift", "may not read all");

    owner.views().alter(SCHEMA.child("gift"), List.of(ViewChange.setProperty("seen", "yes")));
    assertForbidden("FROM gift", "may not read all");
  }

  @Test
  void norDoesRewritingAnothersViewInOnesOwnSchema() {
    Name schema = SCHEMA.parent().child("readers");
    Name view = schema.child("v");
    lake.admin.schemas().create(schema, SchemaDefinition.empty());
    lake.admin.access().setOwner(new ObjectRef(ObjectKind.SCHEMA, schema), user("reader"));
    String both = "FROM main.default.secret";
    owner.views().create(view, new ViewDefinition(query(both, "word"), null, Map.of()));
    assertThat(rows(reader, "FROM readers.v")).hasSize(2);

    replace(reader, view, both, "id", "word");
    assertForbidden("FROM readers.v", "may not read all");

    replace(owner, view, OPEN_ROWS, "word");
    replace(reader, view, ALL_ROWS, "word");
    assertForbidden("FROM readers.v", "may not read all");
  }

  private static Tarn trusted(String name) {
    Tarn user = lake.addUser(name, Privilege.CREATE_VIEW);
    lake.grant(user(name), SECRET, Privilege.SELECT_TABLE);
    return user;
  }

  /** Through the API, which does not try the query. */
  private static void create(Tarn by, String name, String sql, String... columns) {
    by.views().create(SCHEMA.child(name), new ViewDefinition(query(sql, columns), null, Map.of()));
  }

  private static void share(Tarn by, String name, String sql) {
    create(by, name, sql, "word");
    lake.grant(user("reader"), ref(ObjectKind.VIEW, name), Privilege.SELECT_VIEW);
  }

  private static void replace(Tarn by, Name view, String sql, String... columns) {
    by.views().alter(view, List.of(new ViewChange.ReplaceView(query(sql, columns), null)));
  }

  private static Query query(String sql, String... columns) {
    return Query.of(
        Stream.of(columns).map(name -> Column.of(name, Type.STRING)).toList(),
        List.of(new Representation("duckdb", sql)));
  }

  private static void assertForbidden(String statement, String why) {
    assertThatThrownBy(() -> rows(reader, statement))
        .isInstanceOf(ForbiddenException.class)
        .hasMessageContaining(why);
  }
}
