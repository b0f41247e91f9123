package dev.tarn.formats.iceberg;

import dev.tarn.api.error.ConflictException;
import dev.tarn.api.error.InvalidArgumentException;
import dev.tarn.api.error.TarnException;
import java.util.function.Supplier;
import org.apache.iceberg.RetryableValidationException;
import org.apache.iceberg.exceptions.CommitFailedException;

/** Says what Iceberg's exceptions mean. Its messages are kept, since clients match on them. */
final class Failures {
  private Failures() {}

  /**
   * Runs library code on what a client sent. The library refuses bad input with all kinds of
   * exception, a null pointer among them.
   */
  static <T> T explained(Supplier<T> work) {
    try {
      return work.get();
    } catch (TarnException e) {
      throw e;
    } catch (CommitFailedException | RetryableValidationException e) {
      throw new ConflictException(messageOf(e), e);
    } catch (RuntimeException e) {
      throw new InvalidArgumentException(messageOf(e), e);
    }
  }

  private static String messageOf(RuntimeException failure) {
    String message = failure.getMessage();
    return message == null
            || failure instanceof NullPointerException
            || failure instanceof ClassCastException
        ? "This is not valid Iceberg metadata: a part is missing, or is of the wrong kind."
        : message;
  }
}
