package dev.tarn.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class TableMaintenanceCommandsTest {
  @TempDir Path folder;

  @Test
  void anAgeNeedsItsUnitAndAShortOneNeedsForce() {
    Shell shell = new Shell(folder);

    shell.run("table vacuum main --older_than 7").misused("'7' has no unit", "7d for days");
    shell.run("table vacuum main --older_than soon").misused("not a length of time");
    shell.run("table vacuum main --older_than 90m").misused("add --force");
    assertThat(shell.ok("table vacuum main --older_than '7 days'")).startsWith("In all, 0 tables");
  }

  @Test
  void aBrokenTableStopsNoOtherInItsCatalog() throws IOException {
    Shell shell = new Shell(folder);
    shell.ok("schema create main.default.deep");
    shell.pipe("id\n1\n", "table create main.default.deep.good --from -").succeeded();
    JsonNode broken = shell.json("table create main.default.broken --columns 'id INT'");
    Path log = Path.of(URI.create(broken.get("storage_location").asText())).resolve("_delta_log");
    Files.writeString(log.resolve("00000000000000000001.json"), "{not json");

    Shell.Outcome health = shell.run("table health main --output json");

    assertThat(health.status()).isEqualTo(1);
    assertThat(health.err())
        .contains("Failed on main.default.broken", "Could not examine 1 table.");
    assertThat(new ObjectMapper().readTree(health.out()).findValuesAsText("table"))
        .containsExactly("main.default.deep.good");
    assertThat(shell.json("table health main.default.deep").get(0).get("rows").asLong()).isOne();
    shell.run("table health main.default.deep.god").failed("main.default.deep.good");
  }
}
