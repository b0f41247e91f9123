package dev.tarn.storage.local;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tarn.api.error.InvalidArgumentException;
import dev.tarn.api.error.UnsupportedException;
import dev.tarn.storage.Location;
import dev.tarn.storage.Storage;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class LocalStorageTest {
  private final Storage storage = LocalStorage.INSTANCE;
  @TempDir Path folder;

  @Test
  void twoNamesForOneFolderAreEqualEvenBeforeItExists() throws IOException {
    Path real = Files.createDirectory(folder.resolve("real")).toRealPath();
    Files.createSymbolicLink(folder.resolve("link"), Path.of("real"));
    Files.createSymbolicLink(folder.resolve("dangling"), Path.of("link/later"));

    assertThat(storage.canonical(Location.of(folder.resolve("link/a/b"))))
        .isEqualTo(Location.of(real.resolve("a/b")));
    assertThat(storage.canonical(Location.of(folder.resolve("dangling/t"))))
        .isEqualTo(Location.of(real.resolve("later/t")));
  }

  @Test
  void aLoopOfLinksIsTheCallersMistake() throws IOException {
    Path loop = Files.createSymbolicLink(folder.resolve("loop"), Path.of("loop"));

    assertThatThrownBy(() -> storage.canonical(Location.of(loop)))
        .isInstanceOf(InvalidArgumentException.class)
        .hasMessageContaining("form a loop");
  }

  @Test
  void anObjectStoreIsNotReached() {
    Location remote = Location.parse("s3://bucket/t");

    assertThat(storage.reaches(remote)).isFalse();
    assertThat(storage.canonical(remote)).isEqualTo(remote);
    assertThatThrownBy(() -> storage.deleteTree(remote)).isInstanceOf(UnsupportedException.class);
  }

  @Test
  void deletingATreeSparesWhatItsLinksPointTo() throws IOException {
    Path outside = Files.createDirectory(folder.resolve("outside"));
    Path kept = Files.writeString(outside.resolve("kept"), "x");
    Path inner = Files.createDirectories(folder.resolve("tree/inner"));
    Files.writeString(inner.resolve("file"), "x");
    Files.createSymbolicLink(inner.resolve("link"), outside);

    storage.deleteTree(Location.of(folder.resolve("tree")));
    storage.deleteTree(Location.of(folder.resolve("tree")));
    storage.deleteTree(Location.of(inner));

    assertThat(folder.resolve("tree")).doesNotExist();
    assertThat(kept).exists();
  }
}
