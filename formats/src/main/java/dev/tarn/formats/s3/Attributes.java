package dev.tarn.formats.s3;

import java.nio.file.attribute.BasicFileAttributes;
import java.nio.file.attribute.FileTime;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import org.jspecify.annotations.Nullable;

/**
 * What is known of an object, or of a prefix that objects share.
 *
 * @param fileKey for a folder, something that changes when its first objects do
 */
record Attributes(
    boolean isDirectory, long size, FileTime lastModifiedTime, @Nullable Object fileKey)
    implements BasicFileAttributes {
  /** Only a listing gives milliseconds. Dropping them makes it agree with a look at one object. */
  static Attributes ofObject(long size, Instant modified) {
    return new Attributes(
        false, size, FileTime.from(modified.truncatedTo(ChronoUnit.SECONDS)), null);
  }

  static Attributes ofFolder(@Nullable Object fileKey) {
    return new Attributes(true, 0, FileTime.fromMillis(0), fileKey);
  }

  @Override
  public FileTime lastAccessTime() {
    return lastModifiedTime;
  }

  @Override
  public FileTime creationTime() {
    return lastModifiedTime;
  }

  @Override
  public boolean isRegularFile() {
    return !isDirectory;
  }

  @Override
  public boolean isSymbolicLink() {
    return false;
  }

  @Override
  public boolean isOther() {
    return false;
  }
}
