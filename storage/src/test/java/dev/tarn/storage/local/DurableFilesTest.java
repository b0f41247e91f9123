package dev.tarn.storage.local;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class DurableFilesTest {
  @TempDir Path folder;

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
