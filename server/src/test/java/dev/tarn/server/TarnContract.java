package dev.tarn.server;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import dev.tarn.api.CatalogDefinition;
import dev.tarn.api.CatalogInfo;
import dev.tarn.api.Change;
import dev.tarn.api.ColumnChange;
import dev.tarn.api.DropMode;
import dev.tarn.api.MetalakeInfo;
import dev.tarn.api.Move;
import dev.tarn.api.Name;
import dev.tarn.api.ObjectKind;
import dev.tarn.api.Page;
import dev.tarn.api.PageRequest;
import dev.tarn.api.SchemaDefinition;
import dev.tarn.api.SchemaInfo;
import dev.tarn.api.Tarn;
import dev.tarn.api.ViewChange;
import dev.tarn.api.error.AlreadyExistsException;
import dev.tarn.api.error.InUseException;
import dev.tarn.api.error.InvalidArgumentException;
import dev.tarn.api.error.NotEmptyException;
import dev.tarn.api.error.NotFoundException;
import dev.tarn.api.error.NotInUseException;
import dev.tarn.api.error.UnsupportedException;
import dev.tarn.api.table.Layout;
import dev.tarn.api.table.TableDefinition;
import dev.tarn.api.table.TableInfo;
import dev.tarn.api.type.Column;
import dev.tarn.api.type.Position;
import dev.tarn.api.type.Type;
import dev.tarn.api.view.Query;
import dev.tarn.api.view.Representation;
import dev.tarn.api.view.ViewDefinition;
import dev.tarn.api.view.ViewInfo;
import dev.tarn.api.view.ViewVersion;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What the Java API promises, however it is opened. */
abstract class TarnContract
    implements HandlesContract, AssetsContract, TagsContract, ActivityContract {
  static final Name CATALOG = Name.of("default", "main");
  static final Name SCHEMA = CATALOG.child("default");
  static final List<Column> COLUMNS =
      List.of(Column.of("id", Type.LONG).notNull(), Column.of("note", Type.STRING, "Free text"));

  @TempDir Path folder;
  Tarn tarn;

  @Override
  public Tarn tarn() {
    return tarn;
  }

  @Override
  public Path folder() {
    return folder;
  }

  @Test
  void aListOfChangesAppliesInOrderAndWholeOrNotAtAll() {
    tarn.metalakes().create("taken", null, Map.of());
    MetalakeInfo created = tarn.metalakes().create("lake", "First", Map.of("a", "1"));

    assertThatThrownBy(
            () ->
                tarn.metalakes()
                    .alter("lake", List.of(Change.setProperty("b", "2"), Change.rename("taken"))))
        .isInstanceOf(AlreadyExistsException.class);
    assertThat(tarn.metalakes().load("lake")).isEqualTo(created);

    MetalakeInfo altered =
        tarn.metalakes()
            .alter(
                "lake",
                List.of(
                    Change.setProperty("b", "2"),
                    Change.removeProperty("b"),
                    Change.setProperty("c", ""),
                    Change.updateComment(null),
                    Change.rename("mere")));
    assertThat(tarn.metalakes().load("mere")).isEqualTo(altered);
    assertThat(altered.id()).isEqualTo(created.id());
    assertThat(altered.comment()).isNull();
    assertThat(altered.properties()).isEqualTo(Map.of("a", "1", "c", ""));
  }

  @ParameterizedTest
  @ValueSource(strings = {"..", "q1.2030", "a/b", "a b+c", "100%", "`", "売上?#", "x:y"})
  void anyTextIsAName(String part) {
    tarn.metalakes().create(part, null, Map.of());
    Name schema = Name.of(part, part, part, part);
    tarn.catalogs().create(schema.prefix(2), CatalogDefinition.nativeCatalog());
    tarn.schemas().create(schema, SchemaDefinition.empty());
    TableInfo table = tarn.tables().create(schema.child(part), TableDefinition.of("csv", COLUMNS));

    assertThat(tarn.tables().load(schema.child(part))).isEqualTo(table);
    assertThat(Page.all(page -> tarn.tables().list(schema, page))).containsExactly(table);
    assertThat(Page.all(page -> tarn.schemas().list(schema.parent(), page)))
        .extracting(SchemaInfo::name)
        .containsExactly(schema);
  }

  @Test
  void aViewKeepsItsVersionsThroughAMoveAndSharesNamesWithTables() {
    Query first =
        Query.of(
            COLUMNS,
            List.of(
                new Representation("trino", "SELECT 1"), new Representation("spark", "SELECT 2")));
    Query second =
        Query.of(COLUMNS.subList(0, 1), List.of(new Representation("spark", "SELECT 3")))
            .withDefaults("other", List.of("a", "b"));
    Name moved = CATALOG.child("reports").child("v");
    tarn.schemas().create(moved.parent(), SchemaDefinition.empty());
    ViewInfo created =
        tarn.views()
            .create(SCHEMA.child("v"), new ViewDefinition(first, "First", Map.of("a", "1")));
    assertThatThrownBy(
            () -> tarn.tables().create(created.name(), TableDefinition.of("csv", COLUMNS)))
        .isInstanceOfSatisfying(
            AlreadyExistsException.class,
            taken -> assertThat(taken.kind()).isEqualTo(ObjectKind.VIEW));

    ViewInfo altered =
        tarn.views()
            .alter(
                created.name(),
                List.of(
                    new ViewChange.ReplaceView(second, null),
                    new Move(moved),
                    Change.setProperty("b", "2")));

    assertThat(tarn.views().load(moved)).isEqualTo(altered);
    assertThat(altered.id()).isEqualTo(created.id());
    assertThat(altered.definition())
        .isEqualTo(new ViewDefinition(second, null, Map.of("a", "1", "b", "2")));
    assertThat(tarn.views().versions(moved))
        .extracting(ViewVersion::query)
        .containsExactly(first.withDefaults(null, List.of("default")), second);
    assertThat(Page.all(page -> tarn.views().list(moved.parent(), page))).containsExactly(altered);
    assertThat(Page.<String>all(page -> tarn.views().names(SCHEMA, page))).isEmpty();
    assertThat(Page.<String>all(page -> tarn.tables().names(moved.parent(), page))).isEmpty();
    tarn.views().drop(moved);
    assertThatThrownBy(() -> tarn.views().load(moved))
        .isInstanceOfSatisfying(
            NotFoundException.class, missing -> assertThat(missing.name()).isEqualTo(moved));
  }

  @Test
  void aTableIsAlteredAndMovedInOneStepButNotOutOfItsCatalog() {
    TableInfo created =
        tarn.tables()
            .create(
                SCHEMA.child("t"),
                TableDefinition.of("iceberg", COLUMNS)
                    .withLayout(Layout.partitionedBy(List.of("id"))));
    Name moved = SCHEMA.child("inner").child("u");
    tarn.schemas().create(moved.parent(), SchemaDefinition.empty());
    assertThatThrownBy(
            () ->
                tarn.tables()
                    .alter(
                        created.name(), List.of(new Move(Name.of("default", "other", "s", "t")))))
        .isInstanceOf(InvalidArgumentException.class)
        .hasMessageContaining("its own catalog");
    assertThatThrownBy(
            () ->
                tarn.tables()
                    .alter(
                        created.name(), List.of(new ColumnChange.DropColumn(List.of("id"), false))))
        .isInstanceOf(InvalidArgumentException.class)
        .hasMessageContaining("partitioned");

    TableInfo altered =
        tarn.tables()
            .alter(
                created.name(),
                List.of(
                    new ColumnChange.RenameColumn(List.of("id"), "key"),
                    new ColumnChange.AddColumn(
                        List.of(), Column.of("day", Type.DATE), Position.before("note")),
                    new Move(moved)));

    assertThat(tarn.tables().load(moved)).isEqualTo(altered);
    assertThat(altered.columns())
        .extracting(Column::id, Column::name)
        .containsExactly(tuple(1, "key"), tuple(3, "day"), tuple(2, "note"));
    assertThat(altered.layout().partitionColumns()).containsExactly("key");
    assertThat(altered.location()).isEqualTo(created.location());
    assertThat(Page.<String>all(page -> tarn.tables().names(moved.parent(), page)))
        .containsExactly("u");
  }

  @Test
  void anExternalTableThatDoesNotNameItsFilesIsNotPurged() {
    Name name =
        tarn.tables()
            .register(
                SCHEMA.child("t"),
                TableDefinition.of("csv", COLUMNS).withLocation(folder.resolve("t").toString()))
            .name();

    assertThatThrownBy(() -> tarn.tables().purge(name))
        .isInstanceOf(UnsupportedException.class)
        .hasMessageContaining("without purge");
    assertThat(tarn.tables().load(name).managed()).isFalse();
  }

  @Test
  void anErrorNamesTheFirstMissingLevel() {
    Map<Name, ObjectKind> cases =
        Map.of(
            Name.of("no", "main", "default", "t"), ObjectKind.METALAKE,
            Name.of("default", "no", "default", "t"), ObjectKind.CATALOG,
            Name.of("default", "main", "Default", "t"), ObjectKind.SCHEMA,
            SCHEMA.child("t"), ObjectKind.TABLE);

    cases.forEach(
        (name, kind) ->
            assertThatThrownBy(() -> tarn.tables().load(name))
                .isInstanceOfSatisfying(
                    NotFoundException.class, e -> assertThat(e.kind()).isEqualTo(kind)));
    assertThatThrownBy(() -> tarn.tables().load(SCHEMA))
        .isInstanceOf(InvalidArgumentException.class);
  }

  @Test
  void aDisabledCatalogCanOnlyBeListedLoadedEnabledOrDropped() {
    TableInfo table = tarn.tables().create(SCHEMA.child("t"), TableDefinition.of("csv", COLUMNS));
    assertThatThrownBy(() -> tarn.catalogs().drop(CATALOG, DropMode.IF_DISABLED_AND_EMPTY))
        .isInstanceOf(InUseException.class);
    tarn.catalogs().setInUse(CATALOG, false);

    assertThat(Page.all(page -> tarn.catalogs().list("default", page)))
        .extracting(CatalogInfo::inUse)
        .containsExactly(false);
    List<Runnable> refused =
        List.of(
            () -> tarn.catalogs().alter(CATALOG, List.of(Change.updateComment("x"))),
            () -> tarn.schemas().create(CATALOG.child("s"), SchemaDefinition.empty()),
            () -> tarn.tables().loadById(table.id()),
            () -> tarn.tables().drop(table.name()));
    refused.forEach(call -> assertThatThrownBy(call::run).isInstanceOf(NotInUseException.class));
    assertThatThrownBy(() -> tarn.catalogs().drop(CATALOG, DropMode.IF_DISABLED_AND_EMPTY))
        .isInstanceOf(NotEmptyException.class);

    tarn.catalogs().setInUse(CATALOG, true);
    assertThat(tarn.tables().loadById(table.id())).isEqualTo(table);
  }

  @Test
  void aDroppedNameStartsAfresh() {
    tarn.tables().create(SCHEMA.child("t"), TableDefinition.of("csv", COLUMNS));
    assertThatThrownBy(() -> tarn.schemas().drop(SCHEMA, false))
        .isInstanceOf(NotEmptyException.class);

    tarn.schemas().drop(SCHEMA, true);
    tarn.schemas().create(SCHEMA, SchemaDefinition.empty());

    assertThat(Page.all(page -> tarn.tables().list(SCHEMA, page))).isEmpty();
  }

  @Test
  void pagesNeitherSkipNorRepeatWhileTablesComeAndGo() {
    Stream.of("d", "b b", "a", "c")
        .forEach(
            name -> tarn.tables().create(SCHEMA.child(name), TableDefinition.of("csv", COLUMNS)));

    Page<TableInfo> first = tarn.tables().list(SCHEMA, new PageRequest(null, 2));
    tarn.tables().drop(SCHEMA.child("b b"));
    Page<TableInfo> second = tarn.tables().list(SCHEMA, new PageRequest(first.next(), 2));

    assertThat(Stream.concat(first.items().stream(), second.items().stream()))
        .map(table -> table.name().last())
        .containsExactly("a", "b b", "c", "d");
    assertThat(second.next()).isNull();
  }

  @Test
  void liveTablesNeverOverlapHoweverTheLocationIsSpelled() throws IOException {
    Path taken = Files.createDirectories(folder.resolve("w/t"));
    Path link = Files.createSymbolicLink(folder.resolve("link"), taken);
    tarn.tables()
        .register(
            SCHEMA.child("t"), TableDefinition.of("csv", COLUMNS).withLocation(taken.toString()));

    for (String location :
        List.of(
            "file:" + taken + "/",
            taken + "/../t/inner",
            taken.getParent().toString(),
            link + "/inner")) {
      assertThatThrownBy(
              () ->
                  tarn.tables()
                      .create(
                          SCHEMA.child("u"),
                          TableDefinition.of("delta", COLUMNS).withLocation(location)))
          .isInstanceOf(InvalidArgumentException.class)
          .hasMessageContaining("main.default.t");
    }
    assertThatThrownBy(
            () ->
                tarn.tables()
                    .register(
                        SCHEMA.child("u"),
                        TableDefinition.of("csv", COLUMNS)
                            .withLocation(folder.resolve("data").toString())))
        .hasMessageContaining("warehouse");
    assertThat(taken).isEmptyDirectory();
    assertThat(
            tarn.tables()
                .register(
                    SCHEMA.child("u"), TableDefinition.of("csv", COLUMNS).withLocation(taken + "2"))
                .managed())
        .isFalse();
  }

  @Test
  void aRefusedCreateLeavesNeitherFilesNorAName() {
    TableDefinition good =
        TableDefinition.of("delta", COLUMNS).withLocation(folder.resolve("t").toString());
    List<TableDefinition> bad =
        List.of(
            good.withColumns(
                List.of(
                    Column.of(
                        "a", Type.struct(Column.of("x", Type.INT), Column.of("x", Type.INT))))),
            good.withColumns(List.of(Column.of("a", Type.TIME))),
            good.withLayout(Layout.partitionedBy(List.of("nope"))),
            good.withComment("x".repeat(70_000)),
            good.withLocation("relative/t"),
            TableDefinition.of("xlsx", COLUMNS));

    bad.forEach(
        definition ->
            assertThatThrownBy(() -> tarn.tables().create(SCHEMA.child("t"), definition))
                .isInstanceOf(InvalidArgumentException.class));

    assertThat(folder.resolve("t")).doesNotExist();
    assertThat(tarn.tables().create(SCHEMA.child("t"), good).columns())
        .extracting(Column::comment)
        .containsExactly(null, "Free text");
  }

  @Test
  void ofManyWhoCreateOneNameOneWinsAndTheOthersCanLoadIt() {
    ExecutorService pool = Executors.newFixedThreadPool(8);
    AtomicInteger winners = new AtomicInteger();
    Supplier<UUID> race =
        () -> {
          try {
            tarn.tables().create(SCHEMA.child("t"), TableDefinition.of("delta", COLUMNS));
            winners.incrementAndGet();
          } catch (AlreadyExistsException lost) {
            assertThat(lost.kind()).isEqualTo(ObjectKind.TABLE);
          }
          return tarn.tables().load(SCHEMA.child("t")).id();
        };

    List<CompletableFuture<UUID>> racers =
        Stream.generate(() -> CompletableFuture.supplyAsync(race, pool)).limit(8).toList();
    pool.shutdown();

    assertThat(racers.stream().map(CompletableFuture::join).distinct()).hasSize(1);
    assertThat(winners).hasValue(1);
    assertThat(folder.resolve("data/warehouse").toFile().list()).hasSize(1);
  }

  @Test
  void aRegisteredDeltaTableFollowsTheLogThatAnotherWriterMakes() {
    TableDefinition definition =
        TableDefinition.of("delta", List.of()).withLocation(folder.resolve("t").toString());
    assertThat(tarn.tables().register(SCHEMA.child("t"), definition).columns()).isEmpty();
    assertThat(folder.resolve("t")).doesNotExist();

    try (Tarn other = Tarn.open(folder.resolve("other"))) {
      other.tables().create(SCHEMA.child("t"), definition.withColumns(COLUMNS));
    }

    assertThat(tarn.tables().load(SCHEMA.child("t")).columns())
        .map(Column::toString)
        .containsExactly("id LONG NOT NULL", "note STRING");
  }
}
