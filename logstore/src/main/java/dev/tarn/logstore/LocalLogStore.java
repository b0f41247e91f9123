package dev.tarn.logstore;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.StandardOpenOption.CREATE_NEW;
import static java.nio.file.StandardOpenOption.SYNC;
import static java.nio.file.StandardOpenOption.WRITE;

import io.delta.storage.HDFSLogStore;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.util.Iterator;
import java.util.UUID;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;

/**
 * Makes Delta's commits to a local disk with a hard link, as Tarn makes its own. Delta's default
 * looks whether a version is free and then renames a file to it, over any commit that another
 * process made in between.
 */
public final class LocalLogStore extends HDFSLogStore {
  public LocalLogStore(Configuration configuration) {
    super(configuration);
  }

  @Override
  public void write(
      Path path, Iterator<String> actions, Boolean overwrite, Configuration configuration)
      throws IOException {
    if (overwrite) {
      super.write(path, actions, overwrite, configuration);
      return;
    }
    StringBuilder text = new StringBuilder();
    actions.forEachRemaining(action -> text.append(action).append('\n'));
    File commit = FileSystem.getLocal(configuration).pathToFile(path);
    File draft = new File(commit.getParent(), "." + UUID.randomUUID() + ".tmp");
    try {
      Files.write(draft.toPath(), text.toString().getBytes(UTF_8), CREATE_NEW, SYNC, WRITE);
      Files.createLink(commit.toPath(), draft.toPath());
    } finally {
      Files.deleteIfExists(draft.toPath());
    }
  }
}
