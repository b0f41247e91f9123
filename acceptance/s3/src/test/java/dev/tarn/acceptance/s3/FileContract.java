package dev.tarn.acceptance.s3;

import static dev.tarn.storage.WriteMode.IF_ABSENT;
import static dev.tarn.storage.WriteMode.REPLACE;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tarn.api.error.UnsupportedException;
import dev.tarn.storage.FileEntry;
import dev.tarn.storage.FileInput;
import dev.tarn.storage.FileOutput;
import dev.tarn.storage.Location;
import dev.tarn.storage.StagingFolder;
import dev.tarn.storage.Storage;
import java.io.IOException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.UUID;
import java.util.concurrent.Callable;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What every store has to do behind {@link Storage}. */
interface FileContract {
  Storage storage();

  /** A location below which the store takes files. */
  Location root();

  @Test
  default void aFileIsReadByRangesAndAsAStream() throws IOException {
    byte[] bytes = new byte[1_000_000];
    new Random(1).nextBytes(bytes);
    Location file = newFolder().resolve("a b%20+é=1.bin");
    storage().write(file, IF_ABSENT, out -> out.write(bytes));

    try (FileInput in = storage().open(file)) {
      assertThat(in.size()).isEqualTo(bytes.length);
      byte[] range = new byte[10];
      assertThat(in.read(999_996, range, 2, 8)).isEqualTo(4);
      assertThat(Arrays.copyOfRange(range, 2, 6))
          .isEqualTo(Arrays.copyOfRange(bytes, 999_996, 1_000_000));
      assertThat(in.read(1_000_000, range, 0, 1)).isEqualTo(-1);
      assertThat(in.read()).isEqualTo(Byte.toUnsignedInt(bytes[0]));
      in.seek(200_000);
      assertThat(in.readAllBytes()).isEqualTo(Arrays.copyOfRange(bytes, 200_000, 1_000_000));
      assertThat(in.position()).isEqualTo(1_000_000);
    }
  }

  @Test
  default void anEmptyFileIsAFile() throws IOException {
    Location file = newFolder().resolve("empty");
    storage().write(file, IF_ABSENT, "");

    assertThat(storage().readString(file)).isEmpty();
    assertThat(storage().isFile(file)).isTrue();
  }

  @Test
  default void whatIsMissingSaysSo() throws IOException {
    Location folder = newFolder();
    Location missing = folder.resolve("missing");
    put(folder, "missing-not", "file");

    assertThat(storage().stat(missing)).isEmpty();
    assertThat(storage().stat(folder.resolve("file/below"))).isEmpty();
    assertThat(storage().exists(missing)).isFalse();
    assertThatThrownBy(() -> storage().open(missing)).isInstanceOf(NoSuchFileException.class);
    assertThatThrownBy(() -> storage().list(missing)).isInstanceOf(NoSuchFileException.class);
    assertThatThrownBy(() -> storage().walk(missing)).isInstanceOf(NoSuchFileException.class);
    storage().delete(missing);
    storage().deleteTree(missing);
    assertThat(files(folder)).containsExactlyInAnyOrder("missing-not", "file");
  }

  @Test
  default void aListingShowsOneLevelAndAgreesWithALookAtEachFile() throws IOException {
    Location folder = newFolder();
    put(folder, "t/a", "t/b/c", "t/b/d/e", "t2/f");

    try (Stream<FileEntry> entries = storage().list(folder.resolve("t"))) {
      assertThat(entries.map(entry -> entry.name() + " " + entry.kind() + " " + entry.size()))
          .containsExactlyInAnyOrder("a FILE 3", "b FOLDER 0");
    }
    try (Stream<FileEntry> entries = storage().list(folder.resolve("t"), "a"::equals)) {
      assertThat(entries).containsExactly(storage().describe(folder.resolve("t/a")));
    }
    assertThat(storage().isFolder(folder.resolve("t/b"))).isTrue();
    assertThat(files(folder.resolve("t"))).containsExactlyInAnyOrder("a", "b/c", "b/d/e");
  }

  /** S3's pages have 1,000 entries. */
  @Test
  default void listingsAndDeletionsGoOnPastAPage() throws IOException {
    Location folder = newFolder();
    List<String> names = IntStream.range(0, 1_005).mapToObj(i -> "f" + i).toList();
    put(folder, names.toArray(String[]::new));

    try (Stream<FileEntry> entries = storage().list(folder)) {
      assertThat(entries.map(FileEntry::name)).containsExactlyInAnyOrderElementsOf(names);
    }
    assertThat(files(folder)).hasSameSizeAs(names);
    storage().deleteTree(folder);
    assertThat(storage().exists(folder)).isFalse();
  }

  @Test
  default void ofRacingWritersExactlyOneCreatesTheFile() throws Exception {
    Location folder = newFolder();
    Location file = folder.resolve("commit");

    storage().requireExclusiveWrites(file);
    CyclicBarrier start = new CyclicBarrier(8);
    List<Callable<String>> writers = new ArrayList<>();
    for (int i = 0; i < 8; i++) {
      String text = "writer " + i;
      writers.add(
          () -> {
            start.await();
            try {
              storage().write(file, IF_ABSENT, text);
              return text;
            } catch (FileAlreadyExistsException e) {
              return "";
            }
          });
    }
    ExecutorService pool = Executors.newFixedThreadPool(8);
    StringBuilder winners = new StringBuilder();
    try {
      for (Future<String> writer : pool.invokeAll(writers)) {
        winners.append(writer.get());
      }
    } finally {
      pool.shutdown();
    }

    assertThat(storage().readString(file)).isEqualTo(winners.toString());
    assertThat(files(folder)).containsExactly("commit");
  }

  @Test
  default void aWriteThatFailsHalfWayChangesNothingAndOneThatEndsReplaces() throws IOException {
    Location folder = newFolder();
    put(folder, "old");
    Storage.Content failing =
        out -> {
          out.write(1);
          throw new IOException("full");
        };

    assertThatThrownBy(() -> storage().write(folder.resolve("new"), IF_ABSENT, failing))
        .hasMessage("full");
    assertThatThrownBy(() -> storage().write(folder.resolve("old"), REPLACE, failing))
        .hasMessage("full");
    assertThat(files(folder)).containsExactly("old");
    assertThat(storage().readString(folder.resolve("old"))).isEqualTo("old");

    storage().write(folder.resolve("old"), REPLACE, "x");
    assertThat(storage().readString(folder.resolve("old"))).isEqualTo("x");
  }

  @Test
  default void aStagedFileIsPublishedOnceAndTheRestGo(@TempDir Path copies) throws IOException {
    Location folder = root().resolve(UUID.randomUUID().toString());
    Location target = folder.resolve("day=1/data");
    Path second;
    try (StagingFolder staging = StagingFolder.create(storage(), folder)) {
      Path first = Files.writeString(staging.path().resolve("first"), "first");
      second = Files.writeString(staging.path().resolve("second"), "second");
      storage().createFolders(target.parent());
      storage().publish(first, target, IF_ABSENT);

      assertThat(first).doesNotExist();
      assertThatThrownBy(() -> storage().publish(second, target, IF_ABSENT))
          .isInstanceOf(FileAlreadyExistsException.class);
    }

    assertThat(second.getParent()).doesNotExist();
    assertThat(files(folder)).containsExactly("day=1/data");
    storage().download(target, copies.resolve("copy"));
    assertThat(copies.resolve("copy")).hasContent("first");
    assertThat(storage().localPath(target).isPresent()).isEqualTo(target.isLocal());
  }

  @Test
  default void aRenameTakesNoOtherFilesName() throws IOException {

    Location folder = newFolder();
    put(folder, "a", "b");

    assertThatThrownBy(() -> storage().rename(folder.resolve("a"), folder.resolve("b")))
        .isInstanceOf(FileAlreadyExistsException.class);
    storage().rename(folder.resolve("a"), folder.resolve("c"));

    assertThat(files(folder)).containsExactlyInAnyOrder("b", "c");
    assertThat(storage().readString(folder.resolve("b"))).isEqualTo("b");
    assertThat(storage().readString(folder.resolve("c"))).isEqualTo("a");
  }

  @Test
  default void deletingSparesNeighboursWhoseNamesStartAlike() throws IOException {
    Location folder = newFolder();
    put(folder, "t/a", "t/b/c", "t2/a", "t2/ab", "t2/b");

    storage().deleteTree(folder.resolve("t"));
    storage().delete(folder.resolve("t2/a"));
    storage().deleteDurably(folder.resolve("t2/b"));

    assertThat(files(folder)).containsExactly("t2/ab");
  }

  @Test
  default void aMarkedFolderExistsAndIsEmpty() throws IOException {
    Location folder = newFolder().resolve("marked");
    storage().markFolder(folder);

    assertThat(storage().isFolder(folder)).isTrue();
    try (Stream<FileEntry> entries = storage().list(folder)) {
      assertThat(entries).isEmpty();
    }
    assertThat(files(folder)).isEmpty();
  }

  @Test
  default void anotherStoresLocationIsOutOfReach() {
    Location elsewhere = Location.parse("gs://bucket/t");

    assertThat(storage().reaches(root())).isTrue();
    assertThat(storage().reaches(elsewhere)).isFalse();
    assertThatThrownBy(() -> storage().exists(elsewhere))
        .isInstanceOf(UnsupportedException.class)
        .hasMessageContaining("gs://bucket/t");
  }

  private Location newFolder() throws IOException {
    Location folder = root().resolve(UUID.randomUUID().toString());
    storage().createFolders(folder);
    return folder;
  }

  /** Writes files that hold their own paths. */
  private void put(Location folder, String... paths) throws IOException {
    for (String path : paths) {
      storage().createFolders(folder.resolve(path).parent());
      try (FileOutput out = storage().create(folder.resolve(path), IF_ABSENT)) {
        out.write(path.getBytes(UTF_8));
        assertThat(out.position()).isEqualTo(path.length());
      }
    }
  }

  private List<String> files(Location folder) throws IOException {
    try (Stream<FileEntry> files = storage().walk(folder)) {
      return files
          .map(file -> file.location().relativePath().substring(folder.relativePath().length() + 1))
          .toList();
    }
  }
}
