package dev.tarn.providers;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tarn.providers.jdbc.JdbcAddress;
import dev.tarn.providers.jdbc.JdbcPool;
import dev.tarn.providers.jdbc.Vendor;
import dev.tarn.providers.source.CatalogProperties;
import java.lang.management.ManagementFactory;
import java.nio.file.Path;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class JdbcPoolTest {
  @Test
  void poolsThatAreOpenAndIdleHaveNoThreads(@TempDir Path folder) throws SQLException {
    JdbcAddress address =
        JdbcAddress.of(
            new CatalogProperties("test", Map.of("uri", "jdbc:sqlite:" + folder.resolve("db"))),
            "uri",
            List.of(Vendor.SQLITE));
    int before = ManagementFactory.getThreadMXBean().getThreadCount();
    List<JdbcPool> pools = new ArrayList<>();
    try {
      for (int i = 0; i < 200; i++) {
        pools.add(JdbcPool.open(address, null));
        execute(pools.get(i), "SELECT 1");
      }
      assertThat(ManagementFactory.getThreadMXBean().getThreadCount()).isLessThan(before + 20);
    } finally {
      pools.forEach(JdbcPool::close);
    }
  }

  @Test
  void aDatabaseInMemoryOutlivesACallThatFails() throws SQLException {
    try (JdbcPool pool = JdbcPool.inMemory()) {
      execute(pool, "CREATE TABLE kept (id INT)");

      assertThatThrownBy(
              () ->
                  pool.with(
                      connection -> {
                        throw new IllegalArgumentException();
                      }))
          .isInstanceOf(IllegalArgumentException.class);

      assertThat(execute(pool, "SELECT * FROM kept")).isTrue();
    }
  }

  private static boolean execute(JdbcPool pool, String sql) throws SQLException {
    return pool.with(
        connection -> {
          try (Statement statement = connection.createStatement()) {
            return statement.execute(sql);
          }
        });
  }
}
