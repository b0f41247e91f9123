package dev.tarn.engine.input;

import dev.tarn.api.error.InvalidArgumentException;
import dev.tarn.api.type.Column;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** One pass over the records of a file. */
public interface Records extends AutoCloseable {
  /** More names than a table may have columns are data, not names. */
  int MAX_NAMES = 10_000;

  /** The names of the fields. Where each record names its own, the list grows as they are read. */
  List<String> names();

  /** The fields with their types, or none if the file has no schema. */
  default List<Column> schema() {
    return List.of();
  }

  /** The cells of the next record in the order of {@link #names}, or null at the end. */
  @Nullable RawValue @Nullable [] next();

  /** Whether the record last read lacks a field altogether, as opposed to having a null for it. */
  default boolean omits(int field) {
    return false;
  }

  /** The line on which the record last read starts, or its number if the file has no lines. */
  long line();

  /** Where the record last read is, such as {@code Line 2 of orders.csv}. */
  String place();

  /** What separates fields, which hints at how numbers are written. */
  default char delimiter() {
    return ',';
  }

  /** How the file is laid out, if it is CSV that needs none of this reader's allowances. */
  default Optional<PlainCsv> plainCsv() {
    return Optional.empty();
  }

  default boolean isParquet() {
    return false;
  }

  /** A sentence to add to a complaint about a value, if its record may be no data at all. */
  default String doubt() {
    return "";
  }

  /** What the user should know about how the records so far were read. */
  List<String> remarks();

  /** A fault in the record last read. */
  default InvalidArgumentException error(String problem) {
    return new InvalidArgumentException(place() + ": " + problem);
  }

  /** A fault in one field of the record last read. */
  default InvalidArgumentException error(int field, String problem) {
    return new InvalidArgumentException(
        "%s, column '%s': %s".formatted(place(), names().get(field), problem));
  }

  @Override
  void close();
}
