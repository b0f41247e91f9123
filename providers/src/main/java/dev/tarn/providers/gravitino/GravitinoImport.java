package dev.tarn.providers.gravitino;

import dev.tarn.api.Name;
import dev.tarn.api.ObjectKind;
import dev.tarn.api.SchemaDefinition;
import dev.tarn.api.tag.TagDefinition;
import dev.tarn.core.source.imports.Content;
import dev.tarn.core.source.imports.Details;
import dev.tarn.core.source.imports.ImportSource;
import dev.tarn.core.source.imports.Offer;
import dev.tarn.core.source.imports.SourcePrincipal;
import dev.tarn.json.Fields;
import dev.tarn.providers.source.CatalogProperties;
import dev.tarn.providers.source.JsonServer;
import dev.tarn.providers.source.SourceOffers;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** One catalog of a Gravitino server. Its lists come whole, with no pages. */
public final class GravitinoImport implements ImportSource {

  private static final List<ObjectKind> MEMBERS =
      List.of(
          ObjectKind.TABLE,
          ObjectKind.VIEW,
          ObjectKind.FILESET,
          ObjectKind.FUNCTION,
          ObjectKind.MODEL,
          ObjectKind.TOPIC);

  private final JsonServer server;
  private final String metalake;
  private final String catalog;
  private final GravitinoRights rights;
  private final Map<GravitinoObject, List<Details.Tag>> tags = new HashMap<>();

  public GravitinoImport(CatalogProperties properties) {
    server = JsonServer.of(properties, "/api");
    List<String> catalogs =
        server.get("/api/metalakes").objects("metalakes").stream()
            .filter(lake -> !"false".equals(lake.properties("properties").get("in-use")))
            .map(lake -> lake.text("name"))
            .flatMap(
                lake ->
                    names(GravitinoObject.routesOf(lake) + "/catalogs")
                        .map(name -> Name.of(lake, name).toString()))
            .toList();
    Optional<String> asked = properties.optional("catalog");
    List<String> bare =
        catalogs.stream()
            .filter(name -> asked.equals(Optional.of(Name.parse(name).last())))
            .toList();
    Name chosen =
        Name.parse(
            bare.size() == 1 ? bare.get(0) : SourceOffers.choose(asked, catalogs, server.url()));
    metalake = chosen.parent().last();
    catalog = chosen.last();
    rights = new GravitinoRights(server, metalake);
    readTags();
  }

  @Override
  public String address() {
    return server() + " " + catalog;
  }

  @Override
  public String server() {
    return "gravitino %s %s".formatted(server.url(), metalake);
  }

  /** Its properties say how Gravitino reaches it, which is nothing to a native catalog. */
  @Override
  public Details catalog() {
    GravitinoObject object = new GravitinoObject(ObjectKind.CATALOG, List.of(catalog));
    return described(
        object,
        Details.of(
            new Content.Schema(
                new SchemaDefinition(load(object).optionalText("comment"), Map.of(), null))));
  }

  /** A server whose schemas do not nest ignores the parent, and lists those at the top. */
  @Override
  public List<Offer> schemas(Name parent) {
    String above = parent.size() == 2 ? "" : spell(parent) + ":";
    String route =
        new GravitinoObject(ObjectKind.CATALOG, List.of(catalog)).route(metalake) + "/schemas";
    return (above.isEmpty()
            ? names(route)
            : namesIfAny(route + "?parentSchema=" + JsonServer.encode(spell(parent))))
        .filter(name -> name.startsWith(above))
        .map(
            name ->
                offer(
                    new GravitinoObject(ObjectKind.SCHEMA, List.of(catalog, name)),
                    name.substring(above.length())))
        .toList();
  }

  @Override
  public Stream<Offer> members(Name schema, Predicate<String> wanted) {
    String route =
        new GravitinoObject(ObjectKind.SCHEMA, List.of(catalog, spell(schema))).route(metalake);
    return MEMBERS.stream()
        .flatMap(
            kind ->
                namesIfAny(route + "/" + kind.noun() + "s")
                    .map(
                        name ->
                            offer(
                                new GravitinoObject(kind, List.of(catalog, spell(schema), name)),
                                name)));
  }

  @Override
  public List<SourcePrincipal> principals() {
    return rights.principals();
  }

  @Override
  public void close() {}

  private Offer offer(GravitinoObject object, String name) {
    return new Offer(
        object.kind(),
        name,
        () ->
            described(
                object,
                GravitinoContents.read(
                    object.kind(),
                    load(object),
                    more -> server.get(object.route(metalake) + more))));
  }

  private Details described(GravitinoObject object, Details details) {
    return details.withRights(rights.of(object)).withTags(tags.getOrDefault(object, List.of()));
  }

  private Fields load(GravitinoObject object) {
    return server.get(object.route(metalake)).object(object.kind().noun());
  }

  /** There are far fewer tags than objects and columns to ask about. */
  private void readTags() {
    String route = GravitinoObject.routesOf(metalake) + "/tags";
    for (Fields tag : server.get(route + "?details=true").objects("tags")) {
      TagDefinition definition =
          new TagDefinition(tag.optionalText("comment"), tag.properties("properties"));
      for (Fields json :
          server
              .get(route + "/" + JsonServer.encode(tag.text("name")) + "/objects")
              .objects("metadataObjects")) {
        GravitinoObject.read(json)
            .ifPresent(
                object -> {
                  List<String> name = object.name();
                  boolean column = object.kind() == ObjectKind.COLUMN;
                  Details.Tag mark =
                      new Details.Tag(
                          tag.text("name"), definition, column ? name.get(name.size() - 1) : null);
                  (column
                          ? Stream.of(ObjectKind.TABLE, ObjectKind.VIEW)
                              .map(
                                  kind ->
                                      new GravitinoObject(kind, name.subList(0, name.size() - 1)))
                          : Stream.of(object))
                      .forEach(
                          bearer ->
                              tags.computeIfAbsent(bearer, key -> new ArrayList<>()).add(mark));
                });
      }
    }
  }

  private Stream<String> names(String route) {
    return namesIn(server.get(route));
  }

  /** A catalog refuses to list the kinds of object that it cannot hold. */
  private Stream<String> namesIfAny(String route) {
    return server.find(route).stream().flatMap(json -> namesIn(Fields.of(json, "answer")));
  }

  private static Stream<String> namesIn(Fields answer) {
    return answer.objects("identifiers").stream().map(identifier -> identifier.text("name"));
  }

  private static String spell(Name schema) {
    return String.join(":", schema.parts().subList(2, schema.size()));
  }
}
