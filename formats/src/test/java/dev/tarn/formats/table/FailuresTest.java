package dev.tarn.formats.table;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tarn.api.error.InvalidArgumentException;
import dev.tarn.api.error.StorageException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileSystemException;
import org.junit.jupiter.api.Test;

/** Failures that a test cannot provoke for every user, since root may write anywhere. */
class FailuresTest {
  @Test
  void aFolderThatMayNotBeWrittenIsTheCallersMistakeHoweverDeepItIsWrapped() {
    IOException denied = new IOException("Creating folders", new AccessDeniedException("/t"));

    assertThat(Failures.of("create t", new UncheckedIOException(denied)))
        .isInstanceOf(InvalidArgumentException.class)
        .hasMessage("Cannot create t: permission to use /t is denied.");
    assertThat(
            Failures.of("create t", new FileSystemException("/t", null, "Read-only file system")))
        .isInstanceOf(InvalidArgumentException.class);
  }

  @Test
  void aFullDiskIsNotTheCallersMistake() {
    IOException full = new FileSystemException("/t", null, "No space left on device");

    assertThat(Failures.of("create t", full))
        .isInstanceOf(StorageException.class)
        .hasMessage("Cannot create t: /t: No space left on device.");
  }
}
