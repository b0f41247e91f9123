package dev.tarn.api.rows;

import dev.tarn.api.Name;
import dev.tarn.api.table.TableDefinition;
import dev.tarn.api.table.TableInfo;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/**
 * Loads files into tables and exports tables to files, in this process, as the command line does. A
 * load takes CSV, TSV, JSON, Parquet, Arrow IPC and Excel workbooks, as a file or a folder, and is
 * one commit.
 *
 * <p>The {@code options} of a load are the command line's flags without their dashes, such as
 * {@code delimiter} and {@code date_order}. With {@code evolve} set to {@code true}, a load gives
 * the table the columns and the wider types that the input needs, in the same commit.
 */
public interface Transfers {
  /** Creates a table with its rows. If the definition has no columns, they are inferred. */
  PendingTable.Created create(
      Name name, TableDefinition definition, Path from, Map<String, String> options);

  TableRows.Appended append(TableInfo table, Path from, Map<String, String> options);

  /** Like {@link #append}, but the same commit removes every row that the table has by then. */
  TableRows.Appended overwrite(TableInfo table, Path from, Map<String, String> options);

  /**
   * Like {@link #overwrite}, for only the rows of which a condition in SQL is true, such as {@code
   * day = '2030-03-02'}. It must be true of every row of the input.
   */
  Changed replace(TableInfo table, String condition, Path from, Map<String, String> options);

  /**
   * Updates the rows whose key the input has, and inserts the input's other rows. An update keeps
   * the values of the columns that the input lacks. The input's keys must differ, and not be null.
   */
  Changed merge(TableInfo table, List<String> key, Path from, Map<String, String> options);

  /**
   * Writes a file in the format that its name gives, in place of any old one, and returns the
   * number of rows. In CSV and TSV, text that a spreadsheet would run as a formula gets an
   * apostrophe in front, unless {@code exact} is set.
   */
  long export(TableInfo table, Selection selection, Path to, boolean exact);
}
