package dev.tarn.providers.postgresql;

import dev.tarn.api.CatalogType;
import dev.tarn.api.ObjectRef;
import dev.tarn.core.source.Connector;
import dev.tarn.core.source.ProviderInfo.Property;
import dev.tarn.core.source.Source;
import dev.tarn.core.source.SourceRelation;
import dev.tarn.core.source.SourceSchemas;
import dev.tarn.core.source.SourceTables;
import dev.tarn.core.source.SourceViews;
import dev.tarn.providers.jdbc.Database;
import dev.tarn.providers.jdbc.JdbcAddress;
import dev.tarn.providers.jdbc.SqlRelation;
import dev.tarn.providers.jdbc.Vendor;
import dev.tarn.providers.source.CatalogProperties;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The provider {@code jdbc-postgresql}. */
public final class PostgresConnector implements Connector {
  private static final String DATABASE = "jdbc-database";
  private static final String SETUP =
      """
      SET lock_timeout = '10s';
      SET standard_conforming_strings = on;
      SET default_transaction_isolation = 'read committed'
      """;

  @Override
  public String name() {
    return "jdbc-postgresql";
  }

  @Override
  public CatalogType type() {
    return CatalogType.RELATIONAL;
  }

  @Override
  public List<Property> properties() {
    return JdbcAddress.withLogin(
        Property.required("jdbc-url", "Such as jdbc:postgresql://localhost:5432/shop."));
  }

  @Override
  public void check(Map<String, String> given) {
    address(given);
  }

  @Override
  public Source connect(Map<String, String> given) {
    return new PostgresSource(new Database(address(given), SETUP));
  }

  private JdbcAddress address(Map<String, String> given) {
    CatalogProperties properties = new CatalogProperties(name(), given);
    JdbcAddress address = JdbcAddress.of(properties, "jdbc-url", List.of(Vendor.POSTGRESQL));
    if (!properties.optional(DATABASE).orElse(address.database()).equals(address.database())) {
      throw properties.invalid(
          DATABASE,
          "differs from the database in 'jdbc-url', which is '%s'. Make them agree"
              .formatted(address.database()));
    }
    return address;
  }

  private record PostgresSource(Database database) implements Source {
    @Override
    public SourceSchemas schemas() {
      return new PostgresSchemas(database);
    }

    @Override
    public Optional<SourceTables> tables() {
      return Optional.of(new PostgresTables(database, new Relations(database)));
    }

    @Override
    public Optional<SourceViews> views() {
      return Optional.of(new PostgresViews(database, new Relations(database)));
    }

    @Override
    public Optional<SourceRelation> relation(ObjectRef relation) {
      return Optional.of(
          new SqlRelation(
              database,
              relation,
              Quotes.relation(relation.name()),
              new Relations(database).readColumns(relation),
              PostgresColumn.SETUP));
    }

    @Override
    public void close() {
      database.close();
    }
  }
}
