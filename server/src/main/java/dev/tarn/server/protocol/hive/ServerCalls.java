package dev.tarn.server.protocol.hive;

import static dev.tarn.server.protocol.hive.HiveError.META;
import static dev.tarn.server.protocol.hive.HiveError.NO_SUCH_OBJECT;
import static java.util.Objects.requireNonNullElse;

import dev.tarn.api.CatalogInfo;
import dev.tarn.api.error.InvalidArgumentException;
import dev.tarn.core.hive.HiveProperties;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What clients ask of the server itself. */
record ServerCalls(Metastore metastore) {
  private static final int ALIVE = 2;

  /**
   * Spark takes a failed filter for a fault only if this is true, and else lists every partition.
   */
  private static final Map<String, String> SETTINGS =
      Map.of("hive.metastore.try.direct.sql", "true", "metastore.try.direct.sql", "true");

  record CatalogRequest(@Nullable String name) {}

  record Catalog(String name, @Nullable String description, @Nullable String locationUri) {}

  record CatalogResponse(Catalog catalog) {}

  record CatalogsResponse(List<String> names) {}

  /** The client's own word for who it is, which proves nothing and so changes nothing. */
  @Rpc(name = "set_ugi", errors = META)
  List<String> claimIdentity(String user, List<String> groups) {
    return Stream.concat(groups.stream(), Stream.of(user)).toList();
  }

  @Rpc(name = "getVersion")
  String version() {
    return "4.0";
  }

  @Rpc(name = "getStatus")
  int status() {
    return ALIVE;
  }

  @Rpc(name = "get_metastore_db_uuid", errors = META)
  String id() {
    return metastore.tarn().catalogs().load(metastore.catalog()).id().toString();
  }

  @Rpc(name = "get_config_value")
  String setting(@Nullable String name, @Nullable String otherwise) {
    return SETTINGS.getOrDefault(String.valueOf(name), requireNonNullElse(otherwise, ""));
  }

  @Rpc(name = "getMetaConf", errors = META)
  String connectionSetting(String name) {
    String value = SETTINGS.get(name);
    if (value == null) {
      throw noSetting(name);
    }
    return value;
  }

  /** No table is hidden for a client's capabilities, so that check may be turned off. */
  @Rpc(name = "setMetaConf", errors = META)
  void changeConnectionSetting(String name) {
    if (!SETTINGS.containsKey(name) && !name.endsWith("metastore.client.capability.check")) {
      throw noSetting(name);
    }
  }

  @Rpc(name = "get_catalogs", errors = META)
  CatalogsResponse catalogs() {
    return new CatalogsResponse(List.of(Metastore.DEFAULT_CATALOG));
  }

  @Rpc(
      name = "get_catalog",
      errors = {NO_SUCH_OBJECT, META})
  CatalogResponse catalog(CatalogRequest request) {
    CatalogInfo catalog = metastore.in(request.name()).tarn().catalogs().load(metastore.catalog());
    return new CatalogResponse(
        new Catalog(
            Metastore.DEFAULT_CATALOG,
            catalog.comment(),
            HiveProperties.toHadoop(catalog.storageRoot())));
  }

  private static InvalidArgumentException noSetting(String name) {
    return new InvalidArgumentException(
        "Invalid configuration key %s. Tarn has no such setting.".formatted(name));
  }
}
