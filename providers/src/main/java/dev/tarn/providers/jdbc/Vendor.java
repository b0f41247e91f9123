package dev.tarn.providers.jdbc;

import java.util.List;
import java.util.stream.Stream;

/**
 * The databases that Tarn has a driver for. A URL may carry only the parameters listed here, since
 * each driver has others that load a class, read or write a local file, or upload one.
 */
public enum Vendor {
  POSTGRESQL(
      "jdbc:postgresql://localhost:5432/sales",
      "org.postgresql.Driver",
      """
      user password ssl sslmode sslNegotiation sslResponseTimeout channelBinding gssEncMode ApplicationName
      currentSchema options connectTimeout socketTimeout loginTimeout cancelSignalTimeout tcpKeepAlive
      tcpNoDelay targetServerType loadBalanceHosts hostRecheckSeconds readOnly readOnlyMode
      prepareThreshold preferQueryMode preparedStatementCacheQueries binaryTransfer stringtype
      reWriteBatchedInserts defaultRowFetchSize assumeMinServerVersion autosave characterEncoding
      """),
  MYSQL(
      "jdbc:mysql://localhost:3306",
      "com.mysql.cj.jdbc.Driver com.mysql.jdbc.Driver org.mariadb.jdbc.Driver",
      """
      user password sslMode useSSL requireSSL verifyServerCertificate trustServerCertificate
      disableSslHostnameVerification enabledSslProtocolSuites enabledSslCipherSuites enabledTLSProtocols
      tlsVersions allowPublicKeyRetrieval connectTimeout socketTimeout tcpKeepAlive tcpNoDelay
      autoReconnect failOverReadOnly maxReconnects useUnicode characterEncoding characterSetResults
      connectionCollation serverTimezone connectionTimeZone timezone useLegacyDatetimeCode
      zeroDateTimeBehavior tinyInt1isBit yearIsDateType useCompression rewriteBatchedStatements
      cachePrepStmts prepStmtCacheSize prepStmtCacheSqlLimit useServerPrepStmts useCursorFetch
      useInformationSchema nullCatalogMeansCurrent createDatabaseIfNotExist connectionAttributes
      """),
  SQLITE(
      "jdbc:sqlite:/data/catalog.db",
      "org.sqlite.JDBC",
      "busy_timeout journal_mode synchronous foreign_keys transaction_mode");

  final String example;
  private final String drivers;
  private final String parameters;

  Vendor(String example, String drivers, String parameters) {
    this.example = example;
    this.drivers = drivers;
    this.parameters = parameters;
  }

  List<String> drivers() {
    return List.of(drivers.split(" "));
  }

  boolean takes(String parameter) {
    return Stream.of(parameters.split("\\s+")).anyMatch(parameter::equalsIgnoreCase);
  }
}
