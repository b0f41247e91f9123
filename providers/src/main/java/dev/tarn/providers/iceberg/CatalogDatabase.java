package dev.tarn.providers.iceberg;

import dev.tarn.api.error.InvalidArgumentException;
import dev.tarn.providers.jdbc.JdbcAddress;
import dev.tarn.providers.jdbc.JdbcPool;
import dev.tarn.providers.jdbc.Vendor;
import dev.tarn.providers.source.CatalogProperties;
import dev.tarn.providers.source.SourceOffers;
import dev.tarn.storage.Location;
import java.nio.file.Files;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** What the database of a JDBC catalog holds, found out without changing it. */
record CatalogDatabase(JdbcAddress address, String catalog, boolean hasViews) {

  /** SQLAlchemy's form, which PyIceberg's users have. */
  private static final Pattern ALCHEMY =
      Pattern.compile(
          "(postgres|mysql|mariadb)(?:ql)?(?:\\+\\w+)?://(?:([^:@/]*)(?::([^/]*))?@)?(.*)");

  static CatalogDatabase survey(String url, Map<String, String> given) {
    CatalogProperties properties =
        new CatalogProperties("lakehouse-iceberg", inJdbcForm(url, given));
    JdbcAddress address = JdbcAddress.of(properties, "uri", List.of(Vendor.values()));
    String shown = address.url().replaceFirst("\\?.*", "");
    // The driver would make an empty one.
    if (address.vendor() == Vendor.SQLITE
        && !Files.isRegularFile(
            Location.parse(shown.substring("jdbc:sqlite:".length())).toPath())) {
      throw new InvalidArgumentException("There is no database at %s.".formatted(shown));
    }
    try (JdbcPool pool = JdbcPool.open(address, null)) {
      return pool.with(
          connection -> {
            try (Statement statement = connection.createStatement()) {
              return new CatalogDatabase(
                  address,
                  SourceOffers.choose(properties.optional("catalog"), catalogs(statement), shown),
                  hasTypes(statement));
            }
          });
    } catch (SQLException e) {
      throw new IllegalStateException(e);
    }
  }

  private static List<String> catalogs(Statement statement) throws SQLException {
    List<String> names = new ArrayList<>();
    try (ResultSet rows =
        statement.executeQuery(
            "SELECT catalog_name FROM iceberg_tables UNION SELECT catalog_name FROM iceberg_namespace_properties")) {
      while (rows.next()) {
        names.add(rows.getString(1));
      }
    }
    return names;
  }

  private static boolean hasTypes(Statement statement) throws SQLException {
    try (ResultSet none = statement.executeQuery("SELECT * FROM iceberg_tables WHERE 1 = 0")) {
      for (int column = 1; column <= none.getMetaData().getColumnCount(); column++) {
        if (none.getMetaData().getColumnName(column).equalsIgnoreCase("iceberg_type")) {
          return true;
        }
      }
      return false;
    }
  }

  private static Map<String, String> inJdbcForm(String url, Map<String, String> given) {
    Map<String, String> properties = new HashMap<>(given);
    Matcher alchemy = ALCHEMY.matcher(url);
    if (alchemy.matches()) {
      String vendor = alchemy.group(1).equals("postgres") ? "postgresql" : "mysql";
      properties.put("uri", "jdbc:%s://%s".formatted(vendor, alchemy.group(4)));
      if (alchemy.group(2) != null) {
        properties.put("jdbc-user", Location.unescape(alchemy.group(2)));
      }
      if (alchemy.group(3) != null) {
        properties.put("jdbc-password", Location.unescape(alchemy.group(3)));
      }
    } else {
      properties.put("uri", url.replaceFirst("^(sqlite:)?/+", "jdbc:sqlite:/"));
    }
    return properties;
  }
}
