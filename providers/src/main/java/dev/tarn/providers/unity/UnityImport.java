package dev.tarn.providers.unity;

import static java.util.Objects.requireNonNullElse;

import dev.tarn.api.Name;
import dev.tarn.api.ObjectKind;
import dev.tarn.api.Page;
import dev.tarn.api.PageRequest;
import dev.tarn.api.SchemaDefinition;
import dev.tarn.api.error.SourceException;
import dev.tarn.api.error.UnsupportedException;
import dev.tarn.api.fileset.FilesetDefinition;
import dev.tarn.api.model.VersionDefinition;
import dev.tarn.api.table.TableDefinition;
import dev.tarn.api.view.ViewDefinition;
import dev.tarn.core.format.TableState;
import dev.tarn.core.hive.HiveProperties;
import dev.tarn.core.source.imports.Content;
import dev.tarn.core.source.imports.Details;
import dev.tarn.core.source.imports.ImportSource;
import dev.tarn.core.source.imports.Offer;
import dev.tarn.core.source.imports.SourcePrincipal;
import dev.tarn.formats.delta.catalog.CatalogManaged;
import dev.tarn.formats.delta.catalog.DeltaDocuments;
import dev.tarn.json.Fields;
import dev.tarn.json.unity.UnityColumns;
import dev.tarn.json.unity.UnityFunctions;
import dev.tarn.json.unity.UnityJson;
import dev.tarn.json.unity.UnityViews;
import dev.tarn.providers.source.CatalogProperties;
import dev.tarn.providers.source.JsonServer;
import dev.tarn.providers.source.SourceOffers;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** One catalog of a Unity Catalog server. */
public final class UnityImport implements ImportSource {

  public static final String PATH = "/api/2.1/unity-catalog";

  /** The most tables that a page may be asked for. */
  private static final int PAGE = 50;

  private final JsonServer server;
  private final String catalog;
  private final UnityRights rights;

  public UnityImport(CatalogProperties properties) {
    server = JsonServer.of(properties, PATH);
    catalog =
        SourceOffers.choose(
            properties.optional("catalog"),
            list("/catalogs?", "catalogs").map(json -> json.text("name")).toList(),
            server.url());
    rights = new UnityRights(server, catalog);
  }

  @Override
  public String address() {
    return server() + " " + catalog;
  }

  @Override
  public String server() {
    return "unity " + server.url();
  }

  @Override
  public Details catalog() {
    return container(
        ObjectKind.CATALOG,
        List.of(),
        server.get(PATH + "/catalogs/" + JsonServer.encode(catalog)));
  }

  @Override
  public List<Offer> schemas(Name parent) {
    return parent.size() > 2
        ? List.of()
        : list("/schemas?catalog_name=%s&".formatted(JsonServer.encode(catalog)), "schemas")
            .map(
                json ->
                    new Offer(
                        ObjectKind.SCHEMA,
                        json.text("name"),
                        () -> container(ObjectKind.SCHEMA, List.of(json.text("name")), json)))
            .toList();
  }

  @Override
  public Stream<Offer> members(Name name, Predicate<String> wanted) {
    String schema = name.last();
    String in =
        "?catalog_name=%s&schema_name=%s&"
            .formatted(JsonServer.encode(catalog), JsonServer.encode(schema));
    return Stream.of(
            list("/tables" + in, "tables")
                .map(
                    json ->
                        String.valueOf(json.optionalText("table_type")).matches("(METRIC_)?VIEW")
                            ? offer(ObjectKind.VIEW, schema, json, () -> view(json))
                            : offer(ObjectKind.TABLE, schema, json, () -> table(schema, json))),
            list("/volumes" + in, "volumes")
                .map(
                    json ->
                        offer(
                            ObjectKind.FILESET,
                            schema,
                            json,
                            () ->
                                new Content.Fileset(
                                    FilesetDefinition.at(
                                        json.text("storage_location"),
                                        json.optionalText("comment"))))),
            list("/functions" + in, "functions")
                .map(
                    json ->
                        offer(
                            ObjectKind.FUNCTION,
                            schema,
                            json,
                            () -> new Content.Function(UnityFunctions.read(json)))),
            list("/models" + in, "registered_models")
                .map(json -> offer(ObjectKind.MODEL, schema, json, () -> model(schema, json))))
        .flatMap(offers -> offers);
  }

  @Override
  public List<SourcePrincipal> principals() {
    return rights.users();
  }

  @Override
  public void close() {}

  private Details container(ObjectKind kind, List<String> path, Fields json) {
    return Details.of(
            new Content.Schema(
                new SchemaDefinition(
                    json.optionalText("comment"), json.properties("properties"), null)))
        .withRights(rights.of(kind, path, json))
        .withRemarks(
            json.has("storage_root")
                ? List.of("Its storage root is left out, so new tables go to Tarn's warehouse.")
                : List.of());
  }

  private Offer offer(ObjectKind kind, String schema, Fields json, Supplier<Content> content) {
    String name = json.text("name");
    return new Offer(
        kind,
        name,
        () -> Details.of(content.get()).withRights(rights.of(kind, List.of(schema, name), json)));
  }

  private static Content view(Fields json) {
    return new Content.View(
        new ViewDefinition(
            UnityViews.read(json), json.optionalText("comment"), json.properties("properties")));
  }

  private Content table(String schema, Fields json) {
    List<Fields> columns = json.objects("columns");
    if (json.has("row_filter") || columns.stream().anyMatch(column -> column.has("mask"))) {
      throw new UnsupportedException(
          "The source filters or masks its rows, and Tarn would show them all.");
    }
    String format = requireNonNullElse(json.optionalText("data_source_format"), "");
    TableDefinition table =
        new TableDefinition(
            format,
            json.optionalText("storage_location"),
            UnityColumns.readAny(columns),
            UnityColumns.layout(columns),
            json.optionalText("comment"),
            json.properties("properties"));
    if (!UnityJson.FORMATS.contains(format)
        || HiveProperties.isHive(table)
        || !json.text("table_type").matches("MANAGED|EXTERNAL")) {
      return Content.Elsewhere.at(
          table.location(),
          "Unity Catalog's API does not tell enough to open it. Import it from its own catalog, such as the server's Iceberg REST address, before this import.");
    }
    if (!CatalogManaged.isDeclared(table)) {
      return Content.Table.of(table, null);
    }
    TableState state =
        DeltaDocuments.following(
            table,
            server.get(
                "%s/delta/v1/catalogs/%s/schemas/%s/tables/%s"
                    .formatted(
                        PATH,
                        JsonServer.encode(catalog),
                        JsonServer.encode(schema),
                        JsonServer.encode(json.text("name")))));
    return new Content.Table(state.definition(), json.text("table_id"), state.marks());
  }

  private Content model(String schema, Fields json) {
    String name = JsonServer.encode(String.join(".", catalog, schema, json.text("name")));
    return new Content.Model(
        json.optionalText("comment"),
        Map.of(),
        list("/models/" + name + "/versions?", "model_versions")
            .filter(version -> "READY".equals(version.optionalText("status")))
            .map(
                version ->
                    new Content.Model.Version(
                        version.integer("version"),
                        new VersionDefinition(
                            Map.of(
                                VersionDefinition.UNNAMED,
                                version.text(
                                    version.has("storage_location")
                                        ? "storage_location"
                                        : "source")),
                            List.of(),
                            version.optionalText("comment"),
                            version.has("run_id")
                                ? Map.of(VersionDefinition.RUN_ID, version.text("run_id"))
                                : Map.of(),
                            false)))
            .toList());
  }

  /** A page may be empty and still not the last. */
  private Stream<Fields> list(String path, String field) {
    Set<String> tokens = new HashSet<>();
    return Page.stream(
        page -> {
          Fields answer =
              server.get(
                  "%s%smax_results=%s%s"
                      .formatted(
                          PATH,
                          path,
                          PAGE,
                          page.after() == null
                              ? ""
                              : "&page_token=" + JsonServer.encode(page.after())));
          String next = requireNonNullElse(answer.optionalText("next_page_token"), "");
          if (!next.isEmpty() && !tokens.add(next)) {
            throw new SourceException(
                "%s gives one page of its %s again and again.".formatted(server.url(), field));
          }
          return new Page<>(answer.objects(field), next.isEmpty() ? null : next);
        },
        new PageRequest(null, PAGE));
  }
}
