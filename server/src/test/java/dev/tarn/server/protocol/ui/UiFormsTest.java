package dev.tarn.server.protocol.ui;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tarn.api.Change;
import dev.tarn.api.Name;
import dev.tarn.api.ObjectKind;
import dev.tarn.api.ObjectRef;
import dev.tarn.api.Tarn;
import dev.tarn.api.ViewChange;
import dev.tarn.api.access.Grant;
import dev.tarn.api.access.PrincipalDefinition;
import dev.tarn.api.access.Privilege;
import dev.tarn.api.fileset.FilesetDefinition;
import dev.tarn.api.function.FunctionDefinition;
import dev.tarn.api.function.Implementation;
import dev.tarn.api.function.Overload;
import dev.tarn.api.model.ModelDefinition;
import dev.tarn.api.table.TableDefinition;
import dev.tarn.api.type.Column;
import dev.tarn.api.type.Type;
import dev.tarn.api.view.Representation;
import dev.tarn.api.view.ViewInfo;
import dev.tarn.server.Served;
import dev.tarn.server.TestServer;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** What the web UI's forms do to the catalog. */
class UiFormsTest extends Served {
  private static final Name SCHEMA = Name.parse("default.main.default");
  private static final String AT = "/ui/schema/default.main.default";

  private Tarn tarn;

  @BeforeEach
  void connect() {
    tarn = server.tarn();
  }

  @Test
  void aViewIsCreatedEditedAndComparedWithItsEarlierVersion() {
    post(
        AT + "/new-view",
        Map.of(
            "name", "v", "dialect", "spark", "sql", "SELECT id\r\nFROM old", "columns", "id INT"));
    post(
        "/ui/view/default.main.default.v/edit",
        Map.of(
            "name",
            "w",
            "sql-spark",
            "SELECT id\r\nFROM new",
            "columns",
            "id INT",
            "comment",
            "Better",
            "properties",
            "a=b"));

    ViewInfo view = tarn.views().load(SCHEMA.child("w"));
    assertThat(view.comment()).isEqualTo("Better");
    assertThat(view.properties()).containsEntry("a", "b");
    assertThat(server.page("/ui/view/default.main.default.w?tab=versions"))
        .containsSubsequence("kept\">SELECT id", "removed\">FROM old", "added\">FROM new");
  }

  @Test
  void aFederatedCatalogIsTestedRegisteredDisabledAndDropped() {
    String form = "/ui/metalake/default/new-catalog?provider=lakehouse-iceberg";
    String at = "/ui/catalog/default.ice";
    Map<String, String> fields =
        new HashMap<>(Map.of("name", "ice", "catalog-backend", "memory", "step", "test"));
    assertThat(server.browse("POST " + form, fields).json().asText())
        .containsPattern("name=\"warehouse\"[^>]*aria-invalid");

    fields.putAll(Map.of("warehouse", folder.resolve("lake").toString(), "token", "hush"));
    assertThat(server.browse("POST " + form, fields).json().asText())
        .contains("The connection works.");
    assertThat(tarn.metalake("default").catalogExists("ice")).isFalse();

    fields.remove("step");
    post(form, fields);
    post(at + "/new-schema", Map.of("name", "s"));
    assertThat(server.page(at + "/edit")).contains("memory").doesNotContain("hush");
    assertThat(server.page("/ui/schema/default.ice.s")).doesNotContain("role=\"alert\"");
    assertThat(server.browse("POST /ui/schema/default.ice.s/drop", Map.of()).json().asText())
        .contains("Tarn cannot restore it", "Type s to drop it");

    post(at + "/in-use?value=false", Map.of());
    assertThat(server.page(at)).contains("disabled", "Enable");
    post(at + "/drop", Map.of());
    assertThat(tarn.metalake("default").catalogExists("ice")).isFalse();
  }

  @Test
  void anEditKeepsThePropertiesThatItCannotShow() {
    tarn.schemas()
        .alter(
            SCHEMA,
            List.of(Change.setProperty("poem", "two\nlines"), Change.setProperty("old", "1")));
    post(AT + "/edit", Map.of("name", "default", "properties", "new = 2"));

    assertThat(tarn.schemas().load(SCHEMA).properties())
        .isEqualTo(Map.of("poem", "two\nlines", "new", "2"));
  }

  @Test
  void anEditKeepsWhatOthersChangedSinceTheFormWasOpened() {
    tarn.schemas()
        .alter(SCHEMA, List.of(Change.setProperty("theirs", "1"), Change.setProperty("gone", "1")));
    Map<String, String> form = open(AT + "/edit");
    tarn.schemas()
        .alter(
            SCHEMA,
            List.of(
                Change.updateComment("Theirs"),
                Change.replaceProperties(Map.of("theirs", "2", "new", "2"))));

    form.merge("properties", "\nmine=3", String::concat);
    post(AT + "/edit", form);

    assertThat(tarn.schemas().load(SCHEMA).comment()).isEqualTo("Theirs");
    assertThat(tarn.schemas().load(SCHEMA).properties())
        .isEqualTo(Map.of("theirs", "2", "new", "2", "mine", "3"));
  }

  @Test
  void anEditOfACatalogKeepsTheSettingsThatOthersChanged() {
    Name ice = Name.parse("default.ice");
    String at = "/ui/catalog/default.ice/edit";
    post(
        "/ui/metalake/default/new-catalog?provider=lakehouse-iceberg",
        Map.of("name", "ice", "catalog-backend", "memory", "warehouse", folder + "/old"));
    Map<String, String> form = open(at);
    tarn.catalogs().alter(ice, List.of(Change.setProperty("warehouse", folder + "/new")));

    form.put("comment", "Mine");
    post(at, form);

    assertThat(tarn.catalogs().load(ice).comment()).isEqualTo("Mine");
    assertThat(tarn.catalogs().load(ice).properties()).containsEntry("warehouse", folder + "/new");
  }

  @Test
  void aConflictKeepsWhatWasTypedAndSavingAgainOverrulesOnlyThat() {
    Name view = SCHEMA.child("v");
    String at = "/ui/view/default.main.default.v/edit";
    post(
        AT + "/new-view",
        Map.of("name", "v", "dialect", "spark", "sql", "SELECT 1", "columns", "id INT"));
    Map<String, String> form = open(at);
    tarn.views()
        .alter(
            view,
            List.of(
                new ViewChange.SetRepresentation(new Representation("trino", "SELECT theirs")),
                new ViewChange.RemoveRepresentation("spark"),
                Change.setProperty("team", "theirs")));
    form.putAll(Map.of("sql-spark", "SELECT mine", "properties", "team=mine"));

    TestServer.Answer refused = server.browse("POST " + at, form);

    assertThat(refused.status()).isEqualTo(409);
    assertThat(refused.json().asText())
        .contains("Someone else removed this", "Someone else changed");
    assertThat(tarn.views().load(view).properties()).containsEntry("team", "theirs");

    post(at, fieldsOf(refused.json().asText()));

    assertThat(tarn.views().load(view).query().representations())
        .extracting(Representation::sql)
        .containsExactly("SELECT theirs", "SELECT mine");
    assertThat(tarn.views().load(view).properties()).containsEntry("team", "mine");
  }

  @Test
  void anEditOfWhatIsGoneGivesTheTextBackAndLeavesItsSuccessorAlone() {
    Name table = SCHEMA.child("t");
    String at = "/ui/table/default.main.default.t/edit";
    TableDefinition definition = TableDefinition.of("csv", List.of(Column.of("a", Type.INT)));
    tarn.tables().create(table, definition);
    Map<String, String> form = open(at);
    form.put("comment", "Long thought");

    tarn.tables().drop(table);
    assertThat(server.browse("POST " + at, form).json().asText()).contains("Long thought");

    tarn.tables().create(table, definition);
    assertThat(server.browse("POST " + at, form).status()).isEqualTo(409);
    assertThat(tarn.tables().load(table).comment()).isNull();
  }

  @Test
  void aGrantIsMadeAndRevoked() {
    tarn.users().create(Name.of("default", "analyst"), PrincipalDefinition.EMPTY);
    ObjectRef schema = new ObjectRef(ObjectKind.SCHEMA, SCHEMA);
    Map<String, String> grant =
        Map.of("kind", "user", "principal", "analyst", "privilege", "SELECT_TABLE");

    post(AT + "/grant", grant);
    assertThat(tarn.access().on(schema))
        .extracting(Grant::privilege)
        .containsExactly(Privilege.SELECT_TABLE);
    post(AT + "/revoke", grant);
    assertThat(tarn.access().on(schema)).isEmpty();
  }

  @Test
  void aLargeSchemaIsShownAPageAtATime() {
    IntStream.range(100, 230)
        .forEach(
            i ->
                tarn.tables()
                    .create(
                        SCHEMA.child("t" + i),
                        TableDefinition.of("csv", List.of(Column.of("a", Type.INT)))));

    assertThat(server.page(AT))
        .contains(">t199<", "Next tables", "More tables")
        .doesNotContain(">t200<");
    assertThat(server.page(AT + "/branch?kind=table&after=t149"))
        .contains(">t150<", ">t199<")
        .doesNotContain(">t149<", ">t200<");
    assertThat(server.page(AT + "/drop")).contains("130 tables");
  }

  @Test
  void everyTabOfEveryKindShows() {
    List<Column> columns =
        List.of(Column.of("a", Type.array(Type.struct(Column.of("inner", Type.INT)))));
    tarn.tables().create(SCHEMA.child("table"), TableDefinition.of("iceberg", columns));
    tarn.filesets().create(SCHEMA.child("fileset"), FilesetDefinition.at(null, null));
    tarn.models().create(SCHEMA.child("model"), new ModelDefinition(null, Map.of(), 0));
    tarn.functions()
        .create(
            SCHEMA.child("function"),
            new FunctionDefinition(
                FunctionDefinition.Kind.SCALAR,
                true,
                List.of(
                    Overload.of(columns, columns, List.of(Implementation.of("spark", "sql", "a")))),
                null,
                Map.of()));

    Stream.concat(
            Stream.of("/ui/metalake/default", "/ui/catalog/default.main", AT),
            Stream.of("table", "fileset", "model", "function")
                .map(kind -> "/ui/" + kind + "/" + SCHEMA.child(kind)))
        .flatMap(
            page ->
                Stream.of("", "details", "access", "history", "snapshots")
                    .map(tab -> page + "?tab=" + tab))
        .forEach(
            page ->
                assertThat(server.page(page))
                    .as(page)
                    .contains("class=\"tabs\"")
                    .doesNotContain("role=\"alert\""));
  }

  private Map<String, String> open(String path) {
    return fieldsOf(server.page(path));
  }

  /** What a browser would send of a page's form, whose texts need no escapes. */
  private static Map<String, String> fieldsOf(String page) {
    Map<String, String> fields = new HashMap<>();
    Stream.of(
            "<input[^>]* name=\"([^\"]+)\" value=\"([^\"]*)",
            "<textarea name=\"([^\"]+)[^>]*>([^<]*)",
            "(?s)<select name=\"([^\"]+).*?<option selected>([^<]*)")
        .flatMap(control -> Pattern.compile(control).matcher(page).results())
        .forEach(control -> fields.put(control.group(1), control.group(2)));
    return fields;
  }

  private void post(String path, Map<String, String> form) {
    TestServer.Answer answer = server.browse("POST " + path, form);
    assertThat(answer.status())
        .as(answer.json().asText().replaceFirst("(?s).*role=\"alert\"", ""))
        .isEqualTo(303);
  }
}
