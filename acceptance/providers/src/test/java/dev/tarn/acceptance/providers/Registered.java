package dev.tarn.acceptance.providers;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tarn.api.CatalogDefinition;
import dev.tarn.api.DropMode;
import dev.tarn.api.Name;
import dev.tarn.api.ObjectKind;
import dev.tarn.api.ObjectRef;
import dev.tarn.api.Page;
import dev.tarn.api.SchemaDefinition;
import dev.tarn.api.SchemaInfo;
import dev.tarn.api.Tarn;
import dev.tarn.api.error.InvalidArgumentException;
import dev.tarn.api.error.UnsupportedException;
import dev.tarn.api.table.Layout;
import dev.tarn.api.table.TableDefinition;
import dev.tarn.api.table.TableInfo;
import dev.tarn.api.tag.TagDefinition;
import dev.tarn.api.type.Column;
import dev.tarn.api.type.Expression;
import dev.tarn.api.type.Type;
import dev.tarn.api.view.Query;
import dev.tarn.api.view.Representation;
import dev.tarn.api.view.ViewDefinition;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;

/**
 * A catalog that is registered for one test, with a new schema unless its source has a fixed one.
 */
abstract class Registered {
  final Tarn tarn = SharedServers.TARN;
  CatalogDefinition definition;
  Name catalog;
  Name schema;
  Peer peer;

  abstract CatalogDefinition define();

  abstract Peer connect() throws Exception;

  abstract Set<Feature> features();

  final boolean has(Feature feature) {
    return features().contains(feature);
  }

  @BeforeAll
  static void startServersSideBySide() {
    SharedServers.SERVICES.forEach(service -> new Thread(service::start).start());
  }

  @BeforeEach
  final void register() throws Exception {
    definition = define();
    catalog =
        tarn.catalogs()
            .create(Name.of(Tarn.DEFAULT_METALAKE, SharedServers.fresh("estate")), definition)
            .name();
    schema = catalog.child(has(Feature.SCHEMAS) ? SharedServers.fresh("shop") : "default");
    if (has(Feature.SCHEMAS)) {
      tarn.schemas().create(schema, SchemaDefinition.empty());
    }
    peer = connect();
  }

  /** Leaves a shared source as it was found. */
  @AfterEach
  final void unregister() throws Exception {
    for (String name : schemaNames(catalog)) {
      if (!Set.of("default", "public").contains(name)) {
        tarn.schemas().drop(catalog.child(name), true);
      }
    }
    tarn.catalogs().drop(catalog, DropMode.FORCE);
    peer.close();
  }

  final List<String> schemaNames(Name parent) {
    return Page.<SchemaInfo>all(page -> tarn.schemas().list(parent, page)).stream()
        .map(found -> found.name().last())
        .toList();
  }

  final List<String> tableNames() {
    return Page.all(page -> tarn.tables().names(schema, page));
  }

  final List<String> viewNames() {
    return Page.all(page -> tarn.views().names(schema, page));
  }

  final TableInfo create(String name, Column... columns) {
    return tarn.tables().create(schema.child(name), table(columns));
  }

  final Peer.Seen seen(String table) throws Exception {
    return peer.table(schema.last(), table);
  }

  /** The schema's address in Gravitino's protocol. */
  final String route() {
    return "/api/metalakes/default/catalogs/%s/schemas/%s".formatted(catalog.last(), schema.last());
  }

  /** Tags an object, and finds it again by that tag. */
  final void assertTakesATag(ObjectKind kind, Name name) {
    Name tag = Name.of(Tarn.DEFAULT_METALAKE, SharedServers.fresh("tag"));
    tarn.tags().create(tag, new TagDefinition(null, Map.of()));
    tarn.tags().apply(new ObjectRef(kind, name), List.of(tag.last()), List.of());
    assertThat(tarn.tags().objects(tag)).containsExactly(new ObjectRef(kind, name));
  }

  static TableDefinition table(Column... columns) {
    return TableDefinition.of(TableDefinition.SOURCE_FORMAT, List.of(columns));
  }

  static Layout.Index key(Layout.Index.Kind kind, String name, String column) {
    return new Layout.Index(kind, name, List.of(new Expression.Field(List.of(column))));
  }

  static ViewDefinition view(String dialect, String sql) {
    return new ViewDefinition(
        Query.of(List.of(Column.of("one", Type.INT)), List.of(new Representation(dialect, sql))),
        null,
        Map.of());
  }

  /** A refusal is the caller's to mend, and never a failure of the source or of Tarn. */
  static void assertRefused(Runnable call) {
    assertThatThrownBy(call::run)
        .isInstanceOfAny(InvalidArgumentException.class, UnsupportedException.class);
  }
}
