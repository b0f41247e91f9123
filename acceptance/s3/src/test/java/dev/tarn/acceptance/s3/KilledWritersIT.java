package dev.tarn.acceptance.s3;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.tarn.acceptance.Outcome;
import dev.tarn.acceptance.SharedServer;
import dev.tarn.api.Tarn;
import dev.tarn.json.Json;
import java.net.URI;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** The {@link ChangeModel} with a process for each change, of which every third is killed. */
class KilledWritersIT {
  private static final int KILLED = 137;

  /** It waits until the table's folder changes, so that the kill comes during a commit. */
  private static final String KILL =
      """
      touch mark.$$
      %s &
      writer=$!
      while kill -0 $writer 2>/dev/null && [ -z "$(find '%s' -newer mark.$$ 2>/dev/null)" ]; do sleep 0.05; done
      sleep 0.%03d
      kill -9 $writer 2>/dev/null
      wait $writer
      """;

  @RegisterExtension static final SharedServer server = new SharedServer();

  @ParameterizedTest
  @EnumSource(names = {"DELTA", "ICEBERG", "PAIMON", "KEYED_PAIMON"})
  void aKilledChangeIsWholeOrAbsentAndNoOtherIsLost(TableKind kind) throws Exception {
    try (Tarn tarn = Tarn.connect(server.url())) {
      TestTable table = ChangeModel.create(kind, server.server(), tarn);
      new ChangeModel(table)
          .check(
              Integer.getInteger("tarn.changes", 3),
              (change, random) -> make(change, table, random));

      int rows = table.read().size();
      assertThat(table.sql("DELETE FROM $t").deleted()).isEqualTo(rows);
    }
  }

  private static ChangeModel.Answer make(
      ChangeModel.Change change, TestTable table, Random random) {
    String command =
        change.sql() == null
            ? "tarn table restore %s --version %s --output json"
                .formatted(table.name.display(), change.restored())
            : "tarn sql \"%s\" --output jsonl".formatted(change.sql());
    Path folder = Path.of(URI.create(table.folder.toString()));
    Outcome outcome =
        server
            .shell()
            .run(
                random.nextInt(3) == 0
                    ? KILL.formatted(command, folder, random.nextInt(600))
                    : command);
    if (outcome.status() == KILLED) {
      return ChangeModel.Answer.KILLED;
    }
    if (outcome.status() != 0) {
      assertThat(outcome.err()).containsIgnoringCase("try again");
      return ChangeModel.Answer.NO_COMMIT;
    }
    JsonNode result = Json.parse(outcome.out().getBytes(StandardCharsets.UTF_8), "The result");
    boolean commits =
        change.sql() == null
            ? !result.get("from").equals(result.get("version"))
            : Stream.of("inserted", "updated", "deleted")
                .anyMatch(count -> result.get(count).asLong() > 0);
    return commits
        ? new ChangeModel.Answer(result.get("version").asLong(), false)
        : ChangeModel.Answer.NO_COMMIT;
  }
}
