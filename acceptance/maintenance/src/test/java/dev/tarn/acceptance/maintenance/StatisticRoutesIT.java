package dev.tarn.acceptance.maintenance;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.tarn.acceptance.Server;
import dev.tarn.api.maintenance.Analyze;
import dev.tarn.json.Json;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Gravitino's routes for statistics. */
class StatisticRoutesIT {
  @RegisterExtension static final Lake LAKE = new Lake();

  @ParameterizedTest
  @EnumSource(names = {"DELTA", "ICEBERG", "PAIMON"})
  void anAnalysisIsServedAndCannotBeChanged(TableKind kind) {
    TestTable table = LAKE.create(kind).fill(1, 3);
    table.run(new Analyze(List.of("id"), false));

    JsonNode all = json(send(table, "GET", "", "")).get("statistics");

    assertThat(all.findValuesAsText("name"))
        .containsExactly("analyzed_version", "stale", "row_count", "column.id");
    assertThat(all.findValuesAsText("modifiable")).containsOnly("false");
    assertThat(all.at("/3/value"))
        .hasToString("{\"null_count\":0,\"distinct_count\":3,\"min\":\"0\",\"max\":\"2\"}");
    assertThat(send(table, "PUT", "", "{'updates':{'row_count':1}}").body())
        .contains("UnmodifiableStatisticException");
    assertThat(send(table, "POST", "", "{'names':['other']}").body())
        .contains("IllegalStatisticNameException");
  }

  @Test
  void customStatisticsAreKeptOutOfTheChangeLog() {
    TestTable table = LAKE.create(TableKind.ICEBERG);
    send(table, "PUT", "", "{'updates':{'custom-top':['Ana','Bo'],'custom-n':1.5}}");
    for (String day : List.of("d1", "d2", "d3")) {
      String update = "{'updates':[{'partitionName':'%s','statistics':{'custom-n':7}}]}";
      send(table, "PUT", "/partitions", update.formatted(day));
    }

    assertThat(json(send(table, "GET", "", "")).findValues("value"))
        .hasToString("[1.5, [\"Ana\",\"Bo\"]]");
    assertThat(partitions(table, "from=d1&to=d3")).containsExactly("d1", "d2");
    assertThat(partitions(table, "from=d1&fromInclusive=false&to=d3&toInclusive=true"))
        .containsExactly("d2", "d3");
    assertThat(send(table, "PUT", "", "{'updates':{'custom-n':[1,'a']}}").status()).isEqualTo(400);
    assertThat(LAKE.shell().run("tarn history " + table.name.display()).out())
        .contains("create table")
        .doesNotContain("alter", "Ana");

    String drop = "{'drops':[{'partitionName':'d2','statisticNames':['custom-n']}]}";
    assertThat(send(table, "POST", "/partitions", drop).body()).contains("\"dropped\":true");
    assertThat(send(table, "POST", "/partitions", drop).body()).contains("\"dropped\":false");
    assertThat(table.tarn.statistics().custom(table.name))
        .extracting(custom -> custom.key().partition())
        .containsExactly(null, null, "d1", "d3");
  }

  private static List<String> partitions(TestTable table, String range) {
    return json(send(table, "GET", "/partitions?" + range, "")).findValuesAsText("partitionName");
  }

  private static Server.Answer send(TestTable table, String method, String path, String body) {
    String url = "/api/metalakes/default/objects/table/%s/statistics%s";
    return table.server.send(
        method, url.formatted(table.name.display(), path), body.replace('\'', '"'));
  }

  private static JsonNode json(Server.Answer answer) {
    assertThat(answer.status()).as(answer.body()).isEqualTo(200);
    return Json.parse(answer.body().getBytes(UTF_8), "The answer");
  }
}
