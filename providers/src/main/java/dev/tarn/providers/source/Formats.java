package dev.tarn.providers.source;

import dev.tarn.api.Name;
import dev.tarn.api.error.InvalidArgumentException;
import dev.tarn.api.table.TableDefinition;

/** Checks a new table's format at a source that has only one. */
public final class Formats {
  private Formats() {}

  public static void require(String format, Name name, TableDefinition table) {
    if (!table.format().equals(format) && !table.format().equals(TableDefinition.SOURCE_FORMAT)) {
      throw new InvalidArgumentException(
          "The catalog %s holds only %s tables, so %s cannot have the format %s."
              .formatted(name.prefix(2).display(), format, name.display(), table.format()));
    }
  }
}
