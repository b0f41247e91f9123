package dev.tarn.formats.storage;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class DurableFilesTest {
  @TempDir Path folder;

  @Test
  void ofRacingWritersExactlyOneCreatesTheFile() throws Exception {
    Path file = folder.resolve("commit");
    CyclicBarrier start = new CyclicBarrier(8);
    List<Callable<String>> writers = new ArrayList<>();
    for (int i = 0; i < 8; i++) {
      String text = "writer " + i;
      writers.add(
          () -> {
            start.await();
            try {
              DurableFiles.createNew(file, out -> out.write(text.getBytes(UTF_8)));
              return text;
            } catch (FileAlreadyExistsException e) {
              return "";
            }
          });
    }
    ExecutorService pool = Executors.newFixedThreadPool(8);
    StringBuilder winners = new StringBuilder();
    for (Future<String> writer : pool.invokeAll(writers)) {
      winners.append(writer.get());
    }
    pool.shutdown();

    assertThat(file).hasContent(winners.toString());
    assertThat(folder.toFile().list()).containsExactly("commit");
  }

  @Test
  void aWriteThatFailsHalfWayChangesNothing() throws IOException {
    Path old = Files.writeString(folder.resolve("old"), "old");
    DurableFiles.Content failing =
        out -> {
          out.write(1);
          throw new IOException("full");
        };

    assertThatThrownBy(() -> DurableFiles.createNew(folder.resolve("new"), failing))
        .hasMessage("full");
    assertThatThrownBy(() -> DurableFiles.replace(old, failing)).hasMessage("full");

    assertThat(folder.toFile().list()).containsExactly("old");
    assertThat(old).hasContent("old");
  }

  @Test
  void replacingOverwrites() throws IOException {
    Path file = Files.writeString(folder.resolve("file"), "old");

    DurableFiles.replace(file, out -> out.write('x'));

    assertThat(file).hasContent("x");
  }

  @Test
  void creatingFoldersTellsWhichAreNew() throws IOException {
    assertThat(DurableFiles.createFolders(folder.resolve("a/b")))
        .containsExactly(folder.resolve("a/b"), folder.resolve("a"));
    assertThat(DurableFiles.createFolders(folder.resolve("a/b"))).isEmpty();
  }

  @Test
  void foldersThatCannotAllBeMadeLeaveNone() {
    assertThatThrownBy(() -> DurableFiles.createFolders(folder.resolve("a/b/" + "x".repeat(300))))
        .isInstanceOf(IOException.class);

    assertThat(folder).isEmptyDirectory();
  }
}
