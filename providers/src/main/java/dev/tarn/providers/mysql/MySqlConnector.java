package dev.tarn.providers.mysql;

import dev.tarn.api.CatalogType;
import dev.tarn.api.Name;
import dev.tarn.api.ObjectKind;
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
import dev.tarn.providers.jdbc.SqlColumn;
import dev.tarn.providers.jdbc.SqlRelation;
import dev.tarn.providers.jdbc.Vendor;
import dev.tarn.providers.source.CatalogProperties;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The provider {@code jdbc-mysql}. */
public final class MySqlConnector implements Connector {
  /**
   * The mode fixes how texts and names are quoted, both ways. It makes a value that does not fit
   * fail, and keeps a zero from being numbered anew.
   */
  private static final String SETUP =
      "SET sql_mode = 'STRICT_ALL_TABLES,NO_ENGINE_SUBSTITUTION,NO_AUTO_VALUE_ON_ZERO', sql_quote_show_create = 1, lock_wait_timeout = 10";

  @Override
  public String name() {
    return "jdbc-mysql";
  }

  @Override
  public CatalogType type() {
    return CatalogType.RELATIONAL;
  }

  @Override
  public List<Property> properties() {
    return JdbcAddress.withLogin(
        Property.required("jdbc-url", "Such as jdbc:mysql://localhost:3306."));
  }

  @Override
  public void check(Map<String, String> given) {
    address(given);
  }

  @Override
  public Source connect(Map<String, String> given) {
    Database database = new Database(address(given), SETUP);
    try {
      return new MySqlSource(
          database,
          database
              .query(
                  ObjectKind.CATALOG,
                  Name.of(name()),
                  "SELECT @@lower_case_table_names",
                  List.of(),
                  row -> row.getInt(1))
              .contains(1));
    } catch (RuntimeException e) {
      database.close();
      throw e;
    }
  }

  private JdbcAddress address(Map<String, String> given) {
    return JdbcAddress.of(new CatalogProperties(name(), given), "jdbc-url", List.of(Vendor.MYSQL));
  }

  private record MySqlSource(Database database, boolean lowersNames) implements Source {
    @Override
    public SourceSchemas schemas() {
      return new MySqlSchemas(database);
    }

    @Override
    public Optional<SourceTables> tables() {
      return Optional.of(new MySqlTables(database));
    }

    @Override
    public Optional<SourceViews> views() {
      return Optional.of(new MySqlViews(database));
    }

    @Override
    public Optional<SourceRelation> relation(ObjectRef relation) {
      List<SqlColumn> columns =
          new InformationSchema(database)
              .rows(
                  relation.name(),
                  "column_name, column_type, is_nullable = 'YES'",
                  "columns",
                  "ORDER BY ordinal_position",
                  row -> MySqlColumn.of(row.getString(1), row.getString(2), row.getBoolean(3)));
      return Optional.of(
          new SqlRelation(
              database, relation, SqlText.relation(relation.name()), columns, MySqlColumn.SETUP));
    }

    @Override
    public void close() {
      database.close();
    }
  }
}
