package dev.tarn.formats.plain;

import static java.util.Objects.requireNonNull;

import dev.tarn.api.ColumnChange;
import dev.tarn.api.TableChange;
import dev.tarn.api.error.UnsupportedException;
import dev.tarn.api.table.TableDefinition;
import dev.tarn.api.type.Position;
import dev.tarn.core.format.Alteration;
import dev.tarn.core.format.Conversion;
import dev.tarn.core.format.Draft;
import dev.tarn.core.format.Relocation;
import dev.tarn.core.format.TableFormat;
import dev.tarn.core.format.TableState;
import dev.tarn.core.hive.SparkProperties;
import dev.tarn.storage.Location;
import java.util.List;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A format with no metadata of its own: a table is as it was declared, wherever it is. */
public final class PlainFiles implements TableFormat {
  private final String name;

  private final @Nullable Function<Conversion, Draft> converter;

  private PlainFiles(String name, @Nullable Function<Conversion, Draft> converter) {
    this.name = name;
    this.converter = converter;
  }

  public static List<TableFormat> all() {
    return all(null);
  }

  /** The same, with a way to convert Parquet tables. */
  public static List<TableFormat> all(@Nullable Function<Conversion, Draft> converter) {
    return Stream.of(
            "parquet",
            "orc",
            "json",
            "csv",
            "avro",
            "text",
            "regex",
            "sequencefile",
            "rcfile",
            "hive")
        .<TableFormat>map(name -> new PlainFiles(name, name.equals("parquet") ? converter : null))
        .toList();
  }

  @Override
  public String name() {
    return name;
  }

  @Override
  public Draft create(TableDefinition declared, Location location) {
    return Draft.of(TableState.declared(declared));
  }

  @Override
  public TableState register(TableDefinition declared, Location location) {
    return TableState.declared(declared);
  }

  @Override
  public Optional<TableState> refresh(TableState known, Location location) {
    return Optional.empty();
  }

  @Override
  public Draft relocate(TableState state, Relocation relocation) {
    TableDefinition moved = state.moved(relocation).definition();
    return Draft.of(
        new TableState(
            SparkProperties.located(moved, Location.parse(requireNonNull(moved.location()))),
            state.marks()));
  }

  @Override
  public Optional<BooleanSupplier> watch(TableState current, Location location) {
    return Optional.of(() -> true);
  }

  /** Files are matched to columns by name or by position, so neither may change. */
  @Override
  public Draft alter(TableState current, Alteration alteration, Location location) {
    for (TableChange change : alteration.changes()) {
      boolean harmless =
          change instanceof ColumnChange.UpdateColumnComment
              || (change instanceof ColumnChange.UpdateColumnNullability update
                  && update.nullable())
              || (change instanceof ColumnChange.AddColumn add
                  && add.column().nullable()
                  && add.position().equals(Position.LAST));
      if (!harmless) {
        throw new UnsupportedException(
            "Plain %s files would no longer read as they did. Such a table takes comments, properties, a nullable column at the end, and a column made nullable."
                .formatted(name));
      }
    }
    return Draft.of(TableState.declared(alteration.result()));
  }

  @Override
  public Draft convert(Conversion conversion) {
    return converter == null ? TableFormat.super.convert(conversion) : converter.apply(conversion);
  }
}
