package dev.tarn.api.table;

import dev.tarn.api.Members;
import dev.tarn.api.Name;
import dev.tarn.api.TableChange;
import dev.tarn.api.error.ConflictException;
import dev.tarn.api.error.InvalidArgumentException;
import dev.tarn.api.error.UnsupportedException;
import java.util.List;
import java.util.UUID;

/** Operations on tables, whose names are a schema's name and one more part. */
public interface Tables extends Members<TableDefinition, TableInfo, TableChange> {
  /**
   * Creates a table together with its format's files. Without a location the table is managed. If
   * the location already holds a table of that format, it is adopted as by {@link #register}.
   */
  @Override
  TableInfo create(Name name, TableDefinition definition);

  /**
   * Records an external table and writes no files. If its format's files are there, they describe
   * it, and a definition that contradicts them is refused. Until then it is as it was declared.
   */
  TableInfo register(Name name, TableDefinition definition);

  /** Loads a table as its files describe it now, whoever changed them. */
  @Override
  TableInfo load(Name name);

  TableInfo loadById(UUID id);

  /**
   * Changes a table, in its format's files too.
   *
   * @throws InvalidArgumentException if a change does not fit the table or its format
   * @throws UnsupportedException if the format has no change of that kind
   */
  @Override
  TableInfo alter(Name name, List<? extends TableChange> changes);

  /**
   * Drops a table and frees its name. The files of an external table or an Iceberg table stay.
   * Those of any other go once it can no longer be restored.
   */
  @Override
  void drop(Name name);

  /**
   * Drops a table, and has its files deleted once it can no longer be restored: the folder of a
   * managed table, or the files that an external Iceberg table names in its own folder.
   *
   * @throws UnsupportedException for any other external table
   */
  void purge(Name name);

  /**
   * Makes a Parquet table of a native catalog, Hive's or plain, a {@code delta} or an {@code
   * iceberg} table, whole or not at all. It keeps its id and its files. One that has the format
   * already stays as it is.
   *
   * <p>Stop the table's writers first. A file that is put in its folder afterwards is no part of
   * the table, and a vacuum deletes it.
   *
   * @throws UnsupportedException naming a file or a column that the format's readers would misread
   * @throws ConflictException if its files change meanwhile
   */
  TableInfo convert(Name name, String format);
}
