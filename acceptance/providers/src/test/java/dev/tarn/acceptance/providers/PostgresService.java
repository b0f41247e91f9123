package dev.tarn.acceptance.providers;

import io.zonky.test.db.postgres.embedded.EmbeddedPostgres;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.time.Duration;

/** PostgreSQL. */
final class PostgresService extends SqlService {
  private EmbeddedPostgres server;

  PostgresService() {
    super("postgresql");
  }

  @Override
  String url(String database) {
    return "jdbc:postgresql://" + address() + "/" + database;
  }

  @Override
  Connection connect() throws SQLException {
    return DriverManager.getConnection(
        "jdbc:postgresql://127.0.0.1:" + port + "/postgres", "postgres", "");
  }

  @Override
  void launch() throws IOException {
    boolean first = server == null;
    server =
        EmbeddedPostgres.builder()
            .setPort(port)
            .setDataDirectory(folder.resolve("data"))
            .setCleanDataDirectory(false)
            .setRegisterShutdownHook(false)
            .setPGStartupWait(Duration.ofMinutes(1))
            .setServerConfig("listen_addresses", "127.0.0.1")
            .setServerConfig("unix_socket_directories", "")
            .start();
    if (first) {
      Path access = folder.resolve("data/pg_hba.conf");
      Files.writeString(
          access, "host all " + USER + " 127.0.0.1/32 md5\n" + Files.readString(access));
      run(
          "CREATE ROLE %s SUPERUSER LOGIN PASSWORD '%s'".formatted(USER, PASSWORD),
          "CREATE DATABASE lakehouses",
          "SELECT pg_reload_conf()");
    }
  }

  @Override
  void halt() throws IOException {
    server.close();
  }
}
