package dev.tarn.formats.plain;

import dev.tarn.api.table.TableDefinition;
import dev.tarn.core.format.TableFormat;
import dev.tarn.core.format.TableState;
import dev.tarn.core.storage.Location;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** A format with no metadata of its own: a table is as it was declared, wherever it is. */
public final class PlainFiles implements TableFormat {
  private final String name;

  private PlainFiles(String name) {
    this.name = name;
  }

  public static List<TableFormat> all() {
    return Stream.of("parquet", "orc", "json", "csv", "avro", "text")
        .<TableFormat>map(PlainFiles::new)
        .toList();
  }

  @Override
  public String name() {
    return name;
  }

  @Override
  public TableState create(TableDefinition declared, Location location) {
    return TableState.declared(declared);
  }

  @Override
  public TableState register(TableDefinition declared, Location location) {
    return TableState.declared(declared);
  }

  @Override
  public Optional<TableState> refresh(TableState known, Location location) {
    return Optional.empty();
  }
}
