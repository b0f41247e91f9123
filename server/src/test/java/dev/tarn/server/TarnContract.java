package dev.tarn.server;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tarn.api.CatalogDefinition;
import dev.tarn.api.CatalogInfo;
import dev.tarn.api.Change;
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
import dev.tarn.api.table.TableDefinition;
import dev.tarn.api.table.TableInfo;
import dev.tarn.api.type.Column;
import dev.tarn.api.type.Type;
import dev.tarn.api.view.Query;
import dev.tarn.api.view.Representation;
import dev.tarn.api.view.ViewDefinition;
import dev.tarn.api.view.ViewInfo;
import dev.tarn.api.view.ViewVersion;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What the Java API promises, however it is opened. */
abstract class TarnContract
    implements TablesContract, HandlesContract, AssetsContract, TagsContract, ActivityContract {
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
}
