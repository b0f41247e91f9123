package dev.tarn.acceptance.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.tarn.acceptance.Server;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class JobsIT {
  private static final String API = "/api/tarn/v1";

  @TempDir Path folder;

  @Test
  void anotherNodeTakesAJobWhoseLeaseHasRunOutAndUntilThenItsTableIsHeld() throws IOException {
    try (Cluster cluster = new Cluster(folder)) {
      for (String statement :
          List.of("CREATE TABLE t AS SELECT 1 AS id", "INSERT INTO t VALUES (2)")) {
        assertThat(cluster.node(0).post(API + "/sql", statement).body()).contains("done");
      }
      submit(cluster.node(0));
      Cluster.await(() -> runner() >= 0);
      int dead = runner();
      cluster.node(dead).kill();
      Server other = cluster.node((dead + 1) % Cluster.NODES);
      submit(other);

      Cluster.await(() -> Stream.of(1, 2).allMatch(job -> status(other, job).has("endedAt")));

      JsonNode first = status(other, 1);
      JsonNode second = status(other, 2);
      assertThat(List.of(first, second))
          .allMatch(status -> status.get("state").asText().equals("SUCCEEDED"));
      assertThat(first.get("attempts").asInt()).isEqualTo(2);
      assertThat(
              first.get("startedAt").asLong() >= second.get("endedAt").asLong()
                  || second.get("startedAt").asLong() >= first.get("endedAt").asLong())
          .as("one ran after the other")
          .isTrue();
      assertThat(List.of(first, second))
          .extracting(status -> status.at("/report/outcome").asText())
          .containsExactlyInAnyOrder("DONE", "NOTHING_TO_DO");
    }
  }

  /** The node that has a worker for jobs, or -1. */
  private int runner() {
    Pattern worker = Pattern.compile(Pattern.quote(folder.toString()) + "/node(\\d).*JobWorker");
    return ProcessHandle.current()
        .descendants()
        .flatMap(process -> worker.matcher(process.info().commandLine().orElse("")).results())
        .map(found -> Integer.parseInt(found.group(1)))
        .findFirst()
        .orElse(-1);
  }

  private static void submit(Server node) {
    assertThat(
            node.post(API + "/tables/default.main.default.t/submit-job", "{\"@type\":\"Optimize\"}")
                .status())
        .isEqualTo(200);
  }

  private static JsonNode status(Server node, int job) {
    try {
      return new ObjectMapper()
          .readTree(node.get(API + "/jobs/default." + job).body())
          .get("status");
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
