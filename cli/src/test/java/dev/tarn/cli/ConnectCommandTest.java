package dev.tarn.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ConnectCommandTest {
  @TempDir Path folder;

  @Test
  void theSettingsNameTheCatalogAndCarryTheToken() {
    Shell shell = new Shell(folder).export("TARN_TOKEN", "it's");
    shell.ok("metalake create lab");
    shell.ok("catalog create sales --metalake lab");

    assertThat(shell.ok("connect pyiceberg --metalake lab --catalog sales"))
        .contains("  sales:\n", "warehouse: 'lab.sales'", "token: 'it''s'");
    assertThat(shell.ok("connect trino")).contains("warehouse=main\n", "oauth2.token=it's\n");
  }

  @Test
  void withoutAServerTheyAreForTheDefaultOneAndSaySo() {
    Shell.Outcome outcome = new Shell(folder).run("connect flink").succeeded();

    assertThat(outcome.out()).contains("'uri' = 'http://127.0.0.1:8090/paimon'");
    assertThat(outcome.err()).contains("No server is running");
  }

  @Test
  void anUnknownEngineOrCatalogIsRefused() {
    Shell shell = new Shell(folder);

    shell.run("connect duckdb").misused("duckdb", "PYICEBERG");
    shell.run("connect spark --catalog mian").failed("mian");
  }
}
