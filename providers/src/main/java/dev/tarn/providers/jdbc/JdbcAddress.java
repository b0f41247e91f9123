package dev.tarn.providers.jdbc;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import dev.tarn.core.source.ProviderInfo.Property;
import dev.tarn.providers.source.CatalogProperties;
import dev.tarn.providers.source.Timeouts;
import java.net.URLDecoder;
import java.time.Duration;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * A checked JDBC URL, with the login that goes with it.
 *
 * @param url as Tarn's driver takes it
 * @param database the one that the URL names, or empty
 */
public record JdbcAddress(
    Vendor vendor, String url, String database, Map<String, String> settings) {
  private static final String HOST = "(?:[\\w.-]+|\\[[\\p{XDigit}:.]+])(?::\\d{1,5})?";
  private static final Pattern SERVER =
      Pattern.compile(
          "jdbc:(postgresql|mysql|mariadb)://("
              + HOST
              + "(?:,"
              + HOST
              + "){0,15})(?:/([^/?#;&]*))?(?:\\?(.*))?");
  private static final Pattern CONNECT_TIMEOUT = Pattern.compile("(?:^|&)connectTimeout=(\\d+)");
  private static final Pattern FILE = Pattern.compile("jdbc:sqlite:(/[^?#]+)(?:\\?(.*))?");

  /** Reads the URL in the property {@code name}, which must be one of some vendor's. */
  public static JdbcAddress of(CatalogProperties properties, String name, List<Vendor> vendors) {
    String examples =
        vendors.stream().map(vendor -> vendor.example).collect(Collectors.joining(" or "));
    String url = properties.required(name, examples);
    Matcher server = SERVER.matcher(url);
    Matcher file = FILE.matcher(url);
    Vendor vendor =
        url.startsWith("jdbc:postgresql:")
            ? Vendor.POSTGRESQL
            : file.matches() ? Vendor.SQLITE : Vendor.MYSQL;
    if (!vendors.contains(vendor) || !(vendor == Vendor.SQLITE || server.matches())) {
      throw properties.invalid(name, "must be a URL such as " + examples);
    }
    String query =
        requireNonNullElse(vendor == Vendor.SQLITE ? file.group(2) : server.group(4), "");
    for (String parameter : query.split("&", -1)) {
      String key = parameter.split("=", 2)[0];
      if (!parameter.isEmpty() && !vendor.takes(key)) {
        throw properties.invalid(
            name,
            "has the parameter '%s'. Remove it: Tarn passes on only those that cannot load code or touch local files"
                .formatted(key));
      }
    }
    if (!properties.optional("jdbc-driver").map(vendor.drivers()::contains).orElse(true)) {
      throw properties.invalid(
          "jdbc-driver", "must be " + String.join(" or ", vendor.drivers()) + ", or be left out");
    }
    String database =
        vendor == Vendor.SQLITE
            ? ""
            : decode(requireNonNullElse(server.group(3), ""), properties, name);
    if (vendor == Vendor.POSTGRESQL && database.isEmpty()) {
      throw properties.invalid(
          name, "names no database. Put one after the host, as in " + vendor.example);
    }
    return new JdbcAddress(
        vendor,
        url.replaceFirst("^jdbc:mysql:", "jdbc:mariadb:"),
        database,
        settings(vendor, query, properties));
  }

  /** Whether the driver is told to refuse writes. */
  boolean readOnly() {
    return vendor == Vendor.POSTGRESQL && Boolean.parseBoolean(parameter("readOnly"));
  }

  /** How long to wait for a connection: Tarn's own limit, or the driver's if that is longer. */
  Duration connectTimeout() {
    Duration given =
        switch (vendor) {
          case POSTGRESQL -> Duration.ofSeconds(number("loginTimeout"));
          case MYSQL -> Duration.ofMillis(number("connectTimeout"));
          case SQLITE -> Duration.ZERO;
        };
    return Collections.max(List.of(given, Duration.ofSeconds(Timeouts.CONNECT_SECONDS)));
  }

  private long number(String name) {
    String value = parameter(name);
    return value.matches("\\d{1,9}") ? Long.parseLong(value) : 0;
  }

  /** As the drivers read it: the URL's last word, or else the setting. */
  private String parameter(String name) {
    return Pattern.compile("[?&]" + name + "=([^&]*)")
        .matcher(url)
        .results()
        .map(found -> found.group(1))
        .reduce(settings.getOrDefault(name, ""), (earlier, later) -> later);
  }

  /** Leaves out the URL and the login. */
  @Override
  public String toString() {
    return vendor + " " + database;
  }

  /** What the URL says of any of these wins. */
  private static Map<String, String> settings(
      Vendor vendor, String query, CatalogProperties properties) {
    Map<String, String> settings =
        new HashMap<>(
            switch (vendor) {
              case POSTGRESQL ->
                  Map.of(
                      "ApplicationName", "Tarn",
                      "connectTimeout", Integer.toString(Timeouts.CONNECT_SECONDS),
                      "socketTimeout", Integer.toString(Timeouts.ANSWER_SECONDS));
              case MYSQL ->
                  Map.of(
                      // By default this driver sends a server any local file that it asks for.
                      "allowLocalInfile", "false",
                      "connectTimeout", Integer.toString(Timeouts.CONNECT_SECONDS * 1000),
                      "socketTimeout", Integer.toString(Timeouts.ANSWER_SECONDS * 1000));
              case SQLITE ->
                  Map.of("busy_timeout", Integer.toString(Timeouts.ANSWER_SECONDS * 1000));
            });
    if (vendor != Vendor.SQLITE) {
      properties
          .bypassed()
          .forEach(
              (key, value) -> {
                if (vendor.takes(key)) {
                  settings.put(key, value);
                }
              });
      properties.optional("jdbc-user").ifPresent(user -> settings.put("user", user));
      // Always given, or PostgreSQL's driver looks for one in the home folder of Tarn's own user.
      settings.put(
          "password",
          properties.all().getOrDefault("jdbc-password", settings.getOrDefault("password", "")));
    }
    if (vendor == Vendor.POSTGRESQL) {
      // This driver's connectTimeout ends with the TCP handshake, which a frozen server completes.
      Matcher given = CONNECT_TIMEOUT.matcher(query);
      settings.putIfAbsent(
          "loginTimeout", given.find() ? given.group(1) : settings.get("connectTimeout"));
    }
    return settings;
  }

  private static String decode(String text, CatalogProperties properties, String name) {
    try {
      return URLDecoder.decode(text, UTF_8);
    } catch (IllegalArgumentException e) {
      throw properties.invalid(name, "has a percent sign that starts no escape");
    }
  }

  /** Some properties of a form, and after them those of a database's login. */
  public static List<Property> withLogin(Property... first) {
    return Stream.concat(
            Stream.of(first),
            Stream.of(
                Property.optional("jdbc-user", "The database's user."),
                Property.secret("jdbc-password", "That user's password.")))
        .toList();
  }
}
