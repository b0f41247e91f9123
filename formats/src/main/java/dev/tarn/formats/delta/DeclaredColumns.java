package dev.tarn.formats.delta;

import dev.tarn.api.type.Column;
import dev.tarn.api.type.Type;
import java.util.List;
import java.util.stream.IntStream;

/**
 * Compares the columns that a client declared to the catalog with those that it wrote in the log.
 */
final class DeclaredColumns {
  private DeclaredColumns() {}

  /**
   * Whether a row for the one is a row for the other. Only the log is held to for nulls and for the
   * lengths of strings, which Delta keeps apart from the type.
   */
  static boolean agree(List<Column> declared, List<Column> logged) {
    return declared.size() == logged.size()
        && IntStream.range(0, declared.size())
            .allMatch(
                i ->
                    declared.get(i).name().equals(logged.get(i).name())
                        && agree(declared.get(i).type(), logged.get(i).type()));
  }

  private static boolean agree(Type declared, Type logged) {
    if (declared instanceof Type.Struct one && logged instanceof Type.Struct other) {
      return agree(one.fields(), other.fields());
    }
    if (declared instanceof Type.ArrayOf one && logged instanceof Type.ArrayOf other) {
      return agree(one.element(), other.element());
    }
    if (declared instanceof Type.MapOf one && logged instanceof Type.MapOf other) {
      return agree(one.key(), other.key()) && agree(one.value(), other.value());
    }
    return declared.equals(logged)
        || (StringLengths.isText(declared) && StringLengths.isText(logged));
  }
}
