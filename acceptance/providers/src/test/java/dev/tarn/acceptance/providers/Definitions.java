package dev.tarn.acceptance.providers;

import dev.tarn.api.CatalogDefinition;
import dev.tarn.api.CatalogType;
import dev.tarn.api.Name;
import dev.tarn.api.PageRequest;
import dev.tarn.api.Tarn;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** A catalog's definition for each provider and backend, on the shared servers. */
final class Definitions {
  private Definitions() {}

  static CatalogDefinition of(String provider, Map<String, String> properties) {
    return new CatalogDefinition(
        provider.equals("kafka") ? CatalogType.MESSAGING : CatalogType.RELATIONAL,
        provider,
        null,
        properties,
        null);
  }

  static CatalogDefinition with(CatalogDefinition catalog, String property, String value) {
    Map<String, String> properties = new HashMap<>(catalog.properties());
    properties.put(property, value);
    return of(catalog.provider(), properties);
  }

  /** One of each provider and backend. */
  static List<CatalogDefinition> all() {
    List<CatalogDefinition> all = new ArrayList<>(List.of(hive(), postgresql(), mysql(), kafka()));
    Stream.of("jdbc", "hive", "rest", "memory")
        .forEach(backend -> all.add(lakehouse("iceberg", backend)));
    Stream.of("jdbc", "hive", "rest", "filesystem")
        .forEach(backend -> all.add(lakehouse("paimon", backend)));
    return all;
  }

  /** Makes a call that only the catalog's source can answer. */
  static void askTheSource(Tarn tarn, Name catalog) {
    PageRequest page = new PageRequest(null, 1);
    if (tarn.catalogs().load(catalog).type() == CatalogType.MESSAGING) {
      tarn.topics().names(catalog.child("default"), page);
    } else {
      tarn.schemas().list(catalog, page);
    }
  }

  static CatalogDefinition hive() {
    return hive(SharedServers.METASTORE.uri());
  }

  static CatalogDefinition hive(String uri) {
    return of("hive", Map.of("metastore.uris", uri));
  }

  static CatalogDefinition postgresql() {
    return login(
        of(
            "jdbc-postgresql",
            Map.of(
                "jdbc-url",
                SharedServers.POSTGRES.url("postgres") + "?sslmode=disable",
                "jdbc-database",
                "postgres",
                "jdbc-driver",
                "org.postgresql.Driver")));
  }

  static CatalogDefinition mysql() {
    return login(
        of(
            "jdbc-mysql",
            Map.of(
                "jdbc-url",
                SharedServers.MYSQL.url("") + "?allowPublicKeyRetrieval=true",
                "jdbc-driver",
                "com.mysql.cj.jdbc.Driver")));
  }

  static CatalogDefinition kafka() {
    return of("kafka", Map.of("bootstrap.servers", SharedServers.KAFKA.address()));
  }

  /** An Iceberg or a Paimon catalog with a new warehouse. */
  static CatalogDefinition lakehouse(String format, String backend) {
    CatalogDefinition catalog =
        of(
            "lakehouse-" + format,
            Map.of(
                "catalog-backend", backend, "warehouse", "file://" + SharedServers.folder(format)));
    return switch (backend) {
      case "hive" -> with(catalog, "uri", SharedServers.METASTORE.uri());
      case "jdbc" ->
          login(
              with(
                  with(catalog, "uri", SharedServers.POSTGRES.url("lakehouses")),
                  format.equals("iceberg")
                      ? "catalog-backend-name"
                      : "gravitino.bypass.catalog-key",
                  SharedServers.fresh(format)));
      case "rest" ->
          with(
              with(catalog, "uri", SharedServers.SERVER.url() + "/" + format),
              "warehouse",
              nativeCatalog());
      default -> catalog;
    };
  }

  /** Tarn is the one REST server of both formats that Maven can start on a loopback port. */
  private static String nativeCatalog() {
    Name name = Name.of(Tarn.DEFAULT_METALAKE, SharedServers.fresh("remote"));
    return SharedServers.TARN
        .catalogs()
        .create(name, CatalogDefinition.nativeCatalog())
        .name()
        .last();
  }

  private static CatalogDefinition login(CatalogDefinition catalog) {
    return with(with(catalog, "jdbc-user", SqlService.USER), "jdbc-password", SqlService.PASSWORD);
  }
}
