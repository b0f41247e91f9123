package dev.tarn.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tarn.cli.console.Console;
import dev.tarn.server.Settings;
import dev.tarn.server.TarnServer;
import java.io.BufferedReader;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.URI;
import java.nio.channels.Channels;
import java.nio.channels.Pipe;
import java.nio.file.Path;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

@Timeout(300)
class WatchTest {
  @TempDir Path folder;

  @Test
  void aWatchGoesOnFromItsPositionWhenTheServerIsBack() throws IOException {
    Pipe remarks = Pipe.open();
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    Shell shell = new Shell(folder);
    try (BufferedReader said = new BufferedReader(Channels.newReader(remarks.source(), UTF_8));
        OutputStream err = Channels.newOutputStream(remarks.sink())) {
      String url;
      CompletableFuture<Integer> watch;
      try (TarnServer server = serve(0)) {
        url = server.url();
        String line = "watch --max_results 2 --output jsonl --server " + url;
        watch = CompletableFuture.supplyAsync(() -> run(line, out, err));
        assertThat(said.readLine()).startsWith("Watching");
        shell.ok("catalog create first");
      }
      assertThat(said.readLine()).contains("Waiting to go on");
      try (TarnServer server = serve(URI.create(url).getPort())) {
        shell.ok("catalog create second --server " + server.url());
        assertThat(watch.join()).isZero();
      }
    }
    assertThat(out.toString(UTF_8).lines())
        .satisfiesExactly(
            line -> assertThat(line).contains("\"name\":\"first\""),
            line -> assertThat(line).contains("\"name\":\"second\""));
  }

  @Test
  void aWatchResumesFromAPositionThatTheLogHas() throws IOException {
    Shell shell = new Shell(folder);
    shell.ok("catalog create first");
    long position = shell.json("history first").at("/0/position").asLong();
    shell.ok("catalog create second");
    assertThat(shell.ok("watch --max_results 1 --after " + position))
        .contains("create catalog second")
        .doesNotContain("first");
    shell.run("watch --after 999").failed("position 999");
  }

  @Test
  void aWatchEndsQuietlyWhenNobodyReadsIt() throws IOException {
    Pipe pipe = Pipe.open();
    pipe.source().close();
    ByteArrayOutputStream err = new ByteArrayOutputStream();
    try (OutputStream out = Channels.newOutputStream(pipe.sink())) {
      assertThat(run("watch --after 0 --data data", out, err)).isZero();
    }
    assertThat(err.toString(UTF_8).lines()).containsExactly("Watching after position 0.");
  }

  private int run(String line, OutputStream out, OutputStream err) {
    return new Program(
            "tarn",
            new Console(InputStream.nullInputStream(), out, err, Map.of(), folder, Set.of()))
        .run(Shell.words(line));
  }

  private TarnServer serve(int port) {
    return TarnServer.start(
        Settings.load(
            null,
            Map.of(),
            Map.of("data", folder.resolve("data").toString(), "port", Integer.toString(port))));
  }
}
