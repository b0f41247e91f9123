package dev.tarn.server.protocol.ui;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tarn.api.Change;
import dev.tarn.api.Name;
import dev.tarn.api.ObjectKind;
import dev.tarn.api.ObjectRef;
import dev.tarn.api.Tarn;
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
import dev.tarn.api.view.ViewInfo;
import dev.tarn.server.Served;
import dev.tarn.server.TestServer;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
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

  private void post(String path, Map<String, String> form) {
    TestServer.Answer answer = server.browse("POST " + path, form);
    assertThat(answer.status())
        .as(answer.json().asText().replaceFirst("(?s).*role=\"alert\"", ""))
        .isEqualTo(303);
  }
}
