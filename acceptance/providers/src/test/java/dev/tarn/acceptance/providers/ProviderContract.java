package dev.tarn.acceptance.providers;

import static dev.tarn.acceptance.providers.Feature.COLUMN_POSITIONS;
import static dev.tarn.acceptance.providers.Feature.LOADING_VIEWS;
import static dev.tarn.acceptance.providers.Feature.NESTED_SCHEMAS;
import static dev.tarn.acceptance.providers.Feature.PARTITIONING;
import static dev.tarn.acceptance.providers.Feature.PARTITION_LISTS;
import static dev.tarn.acceptance.providers.Feature.PRIMARY_KEYS;
import static dev.tarn.acceptance.providers.Feature.REQUIRED_COLUMNS;
import static dev.tarn.acceptance.providers.Feature.SCHEMAS;
import static dev.tarn.acceptance.providers.Feature.TABLES;
import static dev.tarn.acceptance.providers.Feature.TOPICS;
import static dev.tarn.acceptance.providers.Feature.WRITING_VIEWS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeFalse;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.tarn.acceptance.Outcome;
import dev.tarn.acceptance.Server;
import dev.tarn.api.Change;
import dev.tarn.api.ColumnChange;
import dev.tarn.api.DropMode;
import dev.tarn.api.Move;
import dev.tarn.api.Name;
import dev.tarn.api.ObjectKind;
import dev.tarn.api.ObjectRef;
import dev.tarn.api.PageRequest;
import dev.tarn.api.SchemaDefinition;
import dev.tarn.api.SchemaInfo;
import dev.tarn.api.TableChange;
import dev.tarn.api.ViewChange;
import dev.tarn.api.access.Grant;
import dev.tarn.api.access.PrincipalDefinition;
import dev.tarn.api.access.Privilege;
import dev.tarn.api.error.AlreadyExistsException;
import dev.tarn.api.error.NotEmptyException;
import dev.tarn.api.error.NotFoundException;
import dev.tarn.api.table.Layout;
import dev.tarn.api.table.TableDefinition;
import dev.tarn.api.table.TableInfo;
import dev.tarn.api.topic.TopicDefinition;
import dev.tarn.api.type.Column;
import dev.tarn.api.type.Position;
import dev.tarn.api.type.Type;
import dev.tarn.api.view.Query;
import dev.tarn.api.view.ViewDefinition;
import dev.tarn.api.view.ViewInfo;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** What holds for every federated provider. Each result is checked with the source's own client. */
abstract class ProviderContract extends Registered {
  private static final String AWKWARD = "It's \"quoted\" \\ `here`; -- é";
  private static final Column ID = Column.of("id", Type.INT);
  private static final Column NOTE = Column.of("note", Type.STRING);

  /** Types that the source holds, with its own words for them. */
  abstract Map<Type, String> types();

  /**
   * Whether the source has ids, and a second registration can change it behind the first's back.
   */
  boolean tellsNamesakesApart() {
    return true;
  }

  /** A dialect of the source's views. */
  String dialect() {
    return "spark";
  }

  @Test
  void aSchemaIsCreatedChangedAndDroppedAtTheSource() throws Exception {
    Name sales = catalog.child("sales");
    SchemaDefinition described =
        new SchemaDefinition(AWKWARD, Map.of("team", "eu", "tier", "gold"), null);
    if (!has(SCHEMAS)) {
      assertRefused(() -> tarn.schemas().create(sales, described));
      assertRefused(() -> tarn.schemas().drop(schema, true));
      return;
    }
    tarn.schemas().create(sales, described);
    assertThat(peer.schemas()).contains("sales");
    assertThatThrownBy(() -> tarn.schemas().create(sales, described))
        .isInstanceOf(AlreadyExistsException.class);

    tarn.schemas()
        .alter(sales, List.of(Change.setProperty("owner", "ana"), Change.removeProperty("tier")));
    SchemaInfo loaded = tarn.schemas().load(sales);
    assertThat(loaded.comment()).isEqualTo(AWKWARD);
    assertThat(loaded.properties())
        .containsEntry("team", "eu")
        .containsEntry("owner", "ana")
        .doesNotContainKey("tier");

    tarn.schemas().drop(sales, false);
    assertThat(peer.schemas()).doesNotContain("sales");
    assertThatThrownBy(() -> tarn.schemas().load(sales)).isInstanceOf(NotFoundException.class);
  }

  @Test
  void schemasNestOnlyWhereTheSourceNestsThem() {
    Name inner = schema.child("eu");
    if (has(NESTED_SCHEMAS)) {
      tarn.schemas().create(inner, SchemaDefinition.empty());
      tarn.tables().create(inner.child("orders"), table(ID));
      assertThat(schemaNames(schema)).containsExactly("eu");
      assertThat(schemaNames(catalog)).containsExactly(schema.last());
      assertThat(tableNames()).isEmpty();
    } else {
      assertRefused(() -> tarn.schemas().create(inner, SchemaDefinition.empty()));
    }
  }

  @Test
  void whatIsMadeAtTheSourceAppearsThroughEveryDoor() throws Exception {
    if (has(SCHEMAS)) {
      schema = catalog.child("theirs");
      peer.createSchema("theirs");
    }
    peer.createMember(schema.last(), "visits", "n");
    String kind = has(TOPICS) ? "topic" : "table";

    assertThat(SharedServers.SERVER.get(route() + "/" + kind + "s").body()).contains("\"visits\"");
    Outcome listed =
        SharedServers.SHELL.run(
            "tarn %s list --catalog %s --schema %s".formatted(kind, catalog.last(), schema.last()));
    assertThat(listed.out()).as(listed.err()).contains("visits");
    if (has(TABLES)) {
      Server.Answer unity =
          SharedServers.SERVER.get(
              "/api/2.1/unity-catalog/tables/" + schema.child("visits").display());
      assertThat(unity.body()).contains("\"name\":\"n\"", "\"type_name\":\"INT\"");
    }
  }

  @Test
  void aTableKeepsItsTypesAndComments() throws Exception {
    if (!has(TABLES)) {
      assertRefused(() -> create("orders", ID));
      return;
    }
    List<Type> types = List.copyOf(types().keySet());
    Column[] columns =
        IntStream.range(0, types.size())
            .mapToObj(i -> Column.of("c" + i, types.get(i), AWKWARD))
            .toArray(Column[]::new);
    TableInfo created =
        tarn.tables().create(schema.child("orders"), table(columns).withComment(AWKWARD));

    assertThat(created.columns())
        .map(Column::toString)
        .isEqualTo(Stream.of(columns).map(Column::toString).toList());
    assertThat(created.columns()).map(Column::comment).containsOnly(AWKWARD);
    assertThat(created.comment()).isEqualTo(AWKWARD);
    assertThat(tarn.tables().loadById(created.id()).name()).isEqualTo(created.name());
    Peer.Seen seen = seen("orders");
    assertThat(seen.fields())
        .map(Peer.Field::type)
        .isEqualTo(types.stream().map(types()::get).toList());
    assertThat(seen.fields()).map(Peer.Field::comment).containsOnly(AWKWARD);
    assertThat(seen.comment()).isEqualTo(AWKWARD);
    assertThatThrownBy(() -> create("orders", ID)).isInstanceOf(AlreadyExistsException.class);
    assertThatThrownBy(
            () -> create("odd", Column.of("span", new Type.Opaque(Type.Kind.UNPARSED, "?"))))
        .hasMessageContaining("span");
  }

  @Test
  void whatTheSourceCannotKeepOfATableIsRefusedAndNeverLost() throws Exception {
    assumeTrue(has(TABLES));
    Layout keyed =
        new Layout(
            List.of(),
            List.of(),
            Layout.Distribution.NONE,
            List.of(key(Layout.Index.Kind.PRIMARY_KEY, null, "id")));
    if (createsIf(REQUIRED_COLUMNS, "required", table(ID.notNull(), NOTE))) {
      assertThat(seen("required").fields()).map(Peer.Field::nullable).containsExactly(false, true);
      tarn.tables()
          .alter(
              schema.child("required"),
              List.of(new ColumnChange.UpdateColumnNullability(List.of("id"), true)));
      assertThat(seen("required").field("id").nullable()).isTrue();
    }
    if (createsIf(PRIMARY_KEYS, "keyed", table(ID.notNull(), NOTE).withLayout(keyed))) {
      assertThat(seen("keyed").key()).containsExactly("id");
    }
    if (createsIf(
        PARTITIONING,
        "parted",
        table(ID, NOTE).withLayout(Layout.partitionedBy(List.of("note"))))) {
      assertThat(seen("parted").partitions()).containsExactly("note");
      if (!has(PARTITION_LISTS)) {
        assertRefused(
            () -> tarn.partitions().names(schema.child("parted"), new PageRequest(null, 10)));
      }
    }
    assertRefused(
        () ->
            tarn.tables()
                .create(schema.child("foreign"), TableDefinition.of("delta", List.of(ID))));
  }

  @Test
  void changesToColumnsReachTheSource() throws Exception {
    assumeTrue(has(TABLES));
    Name orders = create("orders", ID, NOTE, Column.of("spare", Type.STRING)).name();
    tarn.tables()
        .alter(
            orders,
            List.of(
                new ColumnChange.DropColumn(List.of("spare"), false),
                new ColumnChange.AddColumn(
                    List.of(), Column.of("city", Type.STRING, "Where"), Position.LAST),
                new ColumnChange.RenameColumn(List.of("note"), "remark"),
                new ColumnChange.UpdateColumnComment(List.of("remark"), AWKWARD),
                new ColumnChange.UpdateColumnType(List.of("id"), Type.LONG),
                Change.updateComment("Orders")));

    Peer.Seen seen = seen("orders");
    assertThat(seen.names()).containsExactly("id", "remark", "city");
    assertThat(seen.field("id").type()).isEqualTo(types().get(Type.LONG));
    assertThat(seen.field("remark").comment()).isEqualTo(AWKWARD);
    assertThat(seen.field("city").comment()).isEqualTo("Where");
    assertThat(seen.comment()).isEqualTo("Orders");

    List<TableChange> move =
        List.of(new ColumnChange.MoveColumn(List.of("city"), Position.after("id")));
    if (has(COLUMN_POSITIONS)) {
      tarn.tables().alter(orders, move);
      assertThat(seen("orders").names()).containsExactly("id", "city", "remark");
    } else {
      assertRefused(() -> tarn.tables().alter(orders, move));
    }
  }

  @Test
  void aListOfChangesAppliesWholeOrNotAtAll() throws Exception {
    assumeTrue(has(TABLES));
    Name orders = create("orders", ID, NOTE).name();
    Peer.Seen before = seen("orders");

    assertRefused(
        () ->
            tarn.tables()
                .alter(
                    orders,
                    List.of(
                        Change.rename("renamed"),
                        Change.updateComment("Changed"),
                        new ColumnChange.RenameColumn(List.of("note"), "remark"),
                        new ColumnChange.UpdateColumnType(
                            List.of("id"), new Type.Opaque(Type.Kind.EXTERNAL, "nonesuch")))));

    assertThat(seen("orders")).isEqualTo(before);
  }

  @Test
  void aTableIsRenamedAndMovedButNotOntoAnother() throws Exception {
    assumeTrue(has(TABLES));
    Name orders = create("orders", ID).name();
    create("taken", ID);
    assertThatThrownBy(() -> tarn.tables().alter(orders, List.of(Change.rename("taken"))))
        .isInstanceOf(AlreadyExistsException.class);

    tarn.tables().alter(orders, List.of(Change.rename("sales"), Change.updateComment("Renamed")));
    assertThat(peer.members(schema.last())).containsExactlyInAnyOrder("sales", "taken");
    assertThat(seen("sales").comment()).isEqualTo("Renamed");

    Name archive = tarn.schemas().create(catalog.child("archive"), SchemaDefinition.empty()).name();
    tarn.tables().alter(schema.child("sales"), List.of(new Move(archive.child("taken"))));
    tarn.tables().purge(schema.child("taken"));
    assertThat(peer.members("archive")).containsExactly("taken");
    assertThat(peer.members(schema.last())).isEmpty();
  }

  @Test
  void aNameIsNoPattern() throws Exception {
    assumeTrue(has(TABLES));
    peer.createMember(schema.last(), "a_b", "i");
    peer.createMember(schema.last(), "axb", "j");

    assertThat(tarn.tables().load(schema.child("a_b")).columns())
        .map(Column::name)
        .containsExactly("i");
    for (String absent : List.of("a%", "a*", "a.b", "a'b", "../" + schema.last() + ".db/axb")) {
      assertThatThrownBy(() -> tarn.tables().load(schema.child(absent)))
          .as(absent)
          .isInstanceOf(NotFoundException.class);
    }
  }

  @Test
  void aSchemaWithATableIsDroppedOnlyWithCascade() throws Exception {
    assumeTrue(has(TABLES));
    create("orders", ID);

    assertThatThrownBy(() -> tarn.schemas().drop(schema, false))
        .isInstanceOf(NotEmptyException.class);
    assertThat(peer.members(schema.last())).containsExactly("orders");

    tarn.schemas().drop(schema, true);
    assertThat(peer.schemas()).doesNotContain(schema.last());
  }

  @Test
  void aViewOfTheSourceLoadsAndIsNoTable() throws Exception {
    if (!has(LOADING_VIEWS)) {
      assertThat(viewNames()).isEmpty();
      return;
    }
    create("orders", ID);
    peer.createView(schema.last(), "answer", "SELECT 42 AS one");

    Query query = tarn.views().load(schema.child("answer")).query();
    assertThat(query.in(dialect()).orElseThrow().sql()).contains("42");
    assertThat(query.columns()).map(Column::name).containsExactly("one");
    assertThat(viewNames()).containsExactly("answer");
    assertThat(tableNames()).containsExactly("orders");
    assertThatThrownBy(() -> tarn.tables().load(schema.child("answer")))
        .isInstanceOf(NotFoundException.class);
    assertThatThrownBy(() -> tarn.views().load(schema.child("orders")))
        .isInstanceOf(NotFoundException.class);
    assertThatThrownBy(() -> create("answer", ID)).isInstanceOf(AlreadyExistsException.class);

    tarn.views().drop(schema.child("answer"));
    assertThat(peer.views(schema.last())).isEmpty();
  }

  @Test
  void aViewIsCreatedReplacedAndRenamedAtTheSource() throws Exception {
    Name first = schema.child("first");
    if (!has(WRITING_VIEWS)) {
      assertRefused(() -> tarn.views().create(first, view(dialect(), "SELECT 1 AS one")));
      return;
    }
    tarn.views()
        .create(
            first,
            new ViewDefinition(
                view(dialect(), "SELECT 1 AS one").query(), AWKWARD, Map.of("team", "bi")));
    assertThat(peer.views(schema.last())).isEqualTo(Map.of("first", "SELECT 1 AS one"));
    assertThat(tarn.views().load(first).comment()).isEqualTo(AWKWARD);

    Query next = view(dialect(), "SELECT 2 AS one").query();
    ViewInfo replaced =
        tarn.views()
            .alter(
                first,
                List.of(
                    Change.rename("second"),
                    new ViewChange.ReplaceView(next, null),
                    Change.setProperty("tier", "gold")));
    assertThat(peer.views(schema.last())).isEqualTo(Map.of("second", "SELECT 2 AS one"));
    assertThat(replaced.comment()).isNull();
    assertThat(replaced.properties()).containsEntry("team", "bi").containsEntry("tier", "gold");
  }

  @Test
  void onlyAMessagingCatalogHasTopics() throws Exception {
    Name clicks = schema.child("clicks");
    if (has(TOPICS)) {
      tarn.topics().create(clicks, new TopicDefinition(AWKWARD, Map.of()));
      assertThat(peer.members("default")).contains("clicks");
      assertThat(tarn.topics().load(clicks).comment()).isEqualTo(AWKWARD);
      tarn.topics().drop(clicks);
    } else {
      assertRefused(() -> tarn.topics().create(clicks, new TopicDefinition(null, Map.of())));
    }
    assertThat(peer.members(schema.last())).doesNotContain("clicks");
  }

  @Test
  void aGrantOnAViewDoesNotPassToTheNextOfItsName() throws Exception {
    assumeTrue(has(LOADING_VIEWS) && tellsNamesakesApart());
    assumeFalse(definition.provider().equals("lakehouse-paimon"), "Paimon's views have no id");
    ObjectRef view = new ObjectRef(ObjectKind.VIEW, schema.child("answer"));
    peer.createView(schema.last(), "answer", "SELECT 42 AS one");
    Grant grant = grantToNewUser(view, Privilege.SELECT_VIEW);
    assertThat(tarn.access().on(view)).containsExactly(grant);

    Name behind =
        tarn.catalogs()
            .create(Name.of("default", SharedServers.fresh("behind")), definition)
            .name();
    tarn.views().drop(behind.child(schema.last()).child("answer"));
    tarn.catalogs().drop(behind, DropMode.FORCE);
    awaitNextId();
    peer.createView(schema.last(), "answer", "SELECT 43 AS one");

    assertThat(tarn.access().on(view)).isEmpty();
  }

  final Grant grantToNewUser(ObjectRef object, Privilege privilege) {
    ObjectRef user =
        tarn.users()
            .create(Name.of("default", SharedServers.fresh("ana")), PrincipalDefinition.EMPTY)
            .ref();
    Grant grant = Grant.allow(object, user, privilege);
    tarn.access().change(List.of(), List.of(grant));
    return grant;
  }

  /** A metastore tells namesakes apart by the second in which each was made. */
  private void awaitNextId() throws InterruptedException {
    if (definition.provider().equals("hive")) {
      Thread.sleep(1000);
    }
  }

  @Test
  void aGrantStaysWithItsObjectAndNeverPassesToTheNextOfItsName() throws Exception {
    ObjectRef member =
        new ObjectRef(has(TOPICS) ? ObjectKind.TOPIC : ObjectKind.TABLE, schema.child("granted"));
    peer.createMember(schema.last(), "granted", "n");
    Grant grant =
        grantToNewUser(member, has(TOPICS) ? Privilege.CONSUME_TOPIC : Privilege.SELECT_TABLE);
    if (has(TABLES)) {
      tarn.tables()
          .alter(member.name(), List.of(Change.rename("away"), Change.updateComment("Changed")));
      tarn.tables().alter(schema.child("away"), List.of(Change.rename("granted")));
    }
    assertThat(tarn.access().on(member)).containsExactly(grant);
    assumeTrue(tellsNamesakesApart());

    Name behind =
        tarn.catalogs()
            .create(Name.of("default", SharedServers.fresh("behind")), definition)
            .name();
    Name same = behind.child(schema.last()).child("granted");
    if (has(TOPICS)) {
      tarn.topics().drop(same);
      tarn.topics().create(same, new TopicDefinition(null, Map.of()));
    } else {
      awaitNextId();
      tarn.tables().purge(same);
      peer.createMember(schema.last(), "granted", "n");
    }
    tarn.catalogs().drop(behind, DropMode.FORCE);

    assertThat(tarn.access().on(member)).isEmpty();
  }

  @Test
  void droppingACatalogLeavesItsSourceAlone() throws Exception {
    peer.createMember(schema.last(), "kept", "n");
    tarn.catalogs().drop(catalog, DropMode.FORCE);
    tarn.catalogs().test(catalog, definition);
    tarn.catalogs().create(catalog, definition);

    assertThat(peer.members(schema.last())).contains("kept");
  }

  @Test
  void aCatalogWhoseSchemasWentAtTheSourceIsDroppedWithoutForce() throws Exception {
    tarn.catalogs().setInUse(catalog, false);
    if (has(SCHEMAS)) {
      assertThatThrownBy(() -> tarn.catalogs().drop(catalog, DropMode.IF_DISABLED_AND_EMPTY))
          .isInstanceOf(NotEmptyException.class);
      peer.dropSchema(schema.last());
    }
    tarn.catalogs().drop(catalog, DropMode.IF_DISABLED_AND_EMPTY);

    assertThatThrownBy(() -> tarn.catalogs().load(catalog)).isInstanceOf(NotFoundException.class);
    tarn.catalogs().create(catalog, definition);
  }

  private boolean createsIf(Feature feature, String name, TableDefinition table) throws Exception {
    if (has(feature)) {
      TableInfo created = tarn.tables().create(schema.child(name), table);
      assertThat(created.layout().partitioning()).isEqualTo(table.layout().partitioning());
      assertThat(created.layout().indexes()).hasSameSizeAs(table.layout().indexes());
    } else {
      assertRefused(() -> tarn.tables().create(schema.child(name), table));
      assertThat(peer.members(schema.last())).doesNotContain(name);
    }
    return has(feature);
  }
}
