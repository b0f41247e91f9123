package dev.tarn.formats.mirror;

import com.fasterxml.jackson.core.JsonProcessingException;
import dev.tarn.api.error.StorageException;
import dev.tarn.api.error.TarnException;
import dev.tarn.api.error.UnsupportedException;
import dev.tarn.api.table.TableInfo;
import dev.tarn.formats.table.Failures;
import java.io.EOFException;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.nio.file.NoSuchFileException;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import shaded.parquet.org.apache.thrift.TException;

/**
 * Tells a table whose files are missing or make no sense from a store that fails. Trying again
 * helps only with the second, and so only that is the server's error.
 */
final class Damage {
  private static final Logger LOG = LoggerFactory.getLogger(Damage.class);
  private static final List<Class<? extends Exception>> SIGNS =
      List.of(
          NoSuchFileException.class,
          FileNotFoundException.class,
          EOFException.class,
          JsonProcessingException.class,
          TException.class);

  private Damage() {}

  static boolean isCauseOf(Exception failure) {
    if (causes(failure).anyMatch(Damage::speaksForItself)) {
      return false;
    }
    return showsSign(failure) || causes(failure).noneMatch(IOException.class::isInstance);
  }

  /** Libraries trip over bad bytes in any way, so only the trace tells that from a bug of ours. */
  static void log(TableInfo table, String outcome, Exception failure) {
    String name = table.name().display();
    if (showsSign(failure)) {
      LOG.warn("The mirror of {} {}: {}", name, outcome, Failures.reason(failure));
    } else {
      LOG.warn("The mirror of {} {}", name, outcome, failure);
    }
  }

  static UnsupportedException refusal(TableInfo table, Exception failure) {
    log(table, "cannot be derived", failure);
    String reason =
        failure instanceof TarnException known ? known.getMessage() : Failures.damage(failure);
    return new UnsupportedException(
        reason.replaceFirst("\\.$", "")
            + "; read the table in its own format, and if that fails too, restore or overwrite it",
        failure);
  }

  private static boolean speaksForItself(Throwable cause) {
    return cause instanceof VirtualMachineError
        || (cause instanceof TarnException && !(cause instanceof StorageException));
  }

  private static boolean showsSign(Exception failure) {
    return causes(failure)
        .anyMatch(cause -> SIGNS.stream().anyMatch(sign -> sign.isInstance(cause)));
  }

  private static Stream<Throwable> causes(Exception failure) {
    return Stream.iterate(failure, Objects::nonNull, Throwable::getCause);
  }
}
