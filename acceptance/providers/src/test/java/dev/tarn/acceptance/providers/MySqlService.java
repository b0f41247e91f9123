package dev.tarn.acceptance.providers;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;

/** MySQL itself, which Maven cannot bring. The property {@code tarn.mysql} names its program. */
final class MySqlService extends SqlService {
  static final String PROGRAM = System.getProperty("tarn.mysql", "");

  private Process process;

  MySqlService() {
    super("mysql");
  }

  @Override
  String url(String database) {
    return "jdbc:mysql://" + address() + "/" + database;
  }

  @Override
  Connection connect() throws SQLException {
    return DriverManager.getConnection(
        "jdbc:mariadb://127.0.0.1:" + port + "?allowPublicKeyRetrieval=true", USER, PASSWORD);
  }

  @Override
  void launch() throws Exception {
    if (process == null) {
      Path setup =
          Files.writeString(
              folder.resolve("setup.sql"),
              """
          CREATE USER '%1$s'@'127.0.0.1' IDENTIFIED BY '%2$s';
          GRANT ALL ON *.* TO '%1$s'@'127.0.0.1';
          """
                  .formatted(USER, PASSWORD));
      awaitSuccess(mysqld("--initialize", "--init-file=" + setup));
    }
    process =
        mysqld(
            "--bind-address=127.0.0.1",
            "--port=" + port,
            "--socket=" + folder.resolve("socket"),
            "--mysqlx=OFF",
            "--skip-name-resolve",
            "--skip-log-bin");
    awaitListening(process);
  }

  @Override
  void halt() throws InterruptedException {
    end(process);
  }

  private Process mysqld(String... options) throws IOException {
    List<String> command =
        new ArrayList<>(
            List.of(
                PROGRAM,
                "--no-defaults",
                "--user=" + System.getProperty("user.name"),
                "--datadir=" + folder.resolve("data")));
    command.addAll(List.of(options));
    return spawn(command);
  }
}
