package dev.tarn.logstore;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.delta.storage.S3SingleDriverLogStore;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.FileAlreadyExistsException;
import java.util.Arrays;
import java.util.Iterator;
import java.util.regex.Pattern;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FSDataOutputStreamBuilder;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;

/**
 * Makes Delta's commits to S3 with {@code If-None-Match}, as Tarn makes its own. Delta's default
 * looks whether a version is free and then writes it, over any commit that came in between, and no
 * setting of Hadoop's changes that.
 */
public final class ConditionalLogStore extends S3SingleDriverLogStore {
  /** Both an option of a new file, and the capability of a file system that takes it. */
  private static final String IF_ABSENT = "fs.option.create.conditional.overwrite";

  private static final Pattern COMMIT = Pattern.compile("\\d{20}\\.json");

  public ConditionalLogStore(Configuration configuration) {
    super(configuration);
  }

  @Override
  public void write(
      Path path, Iterator<String> actions, Boolean overwrite, Configuration configuration)
      throws IOException {
    if (overwrite || !COMMIT.matcher(path.getName()).matches()) {
      super.write(path, actions, overwrite, configuration);
      return;
    }
    FileSystem files = path.getFileSystem(configuration);
    if (!files.hasPathCapability(path, IF_ABSENT)) {
      throw new UnsupportedOperationException(
          "Cannot commit %s without the risk of overwriting another writer's commit. Use Hadoop's S3A of version 3.4.2 or later, with fs.s3a.create.conditional.enabled."
              .formatted(path));
    }
    // Gathered first, since closing the stream would publish half a commit.
    StringBuilder text = new StringBuilder();
    actions.forEachRemaining(action -> text.append(action).append('\n'));
    byte[] commit = text.toString().getBytes(UTF_8);
    FSDataOutputStreamBuilder<?, ?> file = files.createFile(path);
    try (OutputStream out = file.must(IF_ABSENT, true).build()) {
      out.write(commit);
    } catch (IOException e) {
      settle(files, path, commit, e);
    }
  }

  /**
   * A write whose answer was lost is repeated, and then meets itself. Only another's commit is a
   * conflict, on which Delta tries the next version.
   */
  private static void settle(FileSystem files, Path path, byte[] commit, IOException failure)
      throws IOException {
    byte[] found;
    try (InputStream in = files.open(path)) {
      found = in.readNBytes(commit.length + 1);
    } catch (IOException e) {
      failure.addSuppressed(e);
      throw failure;
    }
    if (!Arrays.equals(found, commit)) {
      throw new FileAlreadyExistsException(path.toString());
    }
  }
}
