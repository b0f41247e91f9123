package dev.tarn.formats.mirror;

import com.fasterxml.jackson.core.JsonProcessingException;
import dev.tarn.api.error.StorageException;
import dev.tarn.api.error.TarnException;
import dev.tarn.api.error.UnsupportedException;
import dev.tarn.formats.table.Failures;
import java.io.EOFException;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.nio.file.NoSuchFileException;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import shaded.parquet.org.apache.thrift.TException;

/**
 * Tells a table whose files are missing or make no sense from a store that fails. Trying again
 * helps only with the second, and so only that is the server's error.
 */
final class Damage {
  private static final List<Class<? extends Exception>> SIGNS =
      List.of(
          NoSuchFileException.class,
          FileNotFoundException.class,
          EOFException.class,
          JsonProcessingException.class,
          TException.class);

  private Damage() {}

  static boolean isCauseOf(Exception failure) {
    List<Throwable> causes =
        Stream.<Throwable>iterate(failure, Objects::nonNull, Throwable::getCause).toList();
    if (causes.stream()
        .anyMatch(
            cause -> cause instanceof TarnException && !(cause instanceof StorageException))) {
      return false;
    }
    return causes.stream().noneMatch(IOException.class::isInstance)
        || causes.stream()
            .anyMatch(cause -> SIGNS.stream().anyMatch(sign -> sign.isInstance(cause)));
  }

  static UnsupportedException refusal(Exception failure) {
    String reason =
        failure instanceof TarnException known ? known.getMessage() : Failures.damage(failure);
    return new UnsupportedException(
        reason.replaceFirst("\\.$", "")
            + "; restore or overwrite the table, or read it in its own format",
        failure);
  }
}
