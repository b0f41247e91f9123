package dev.tarn.providers.jdbc;

import dev.tarn.api.type.Column;
import dev.tarn.api.type.Type;
import dev.tarn.formats.table.Filter;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A column of a database's table or view: how its values are selected, read and compared. */
public interface SqlColumn {
  /** With the type that it is read as, unless its values need the {@link #fallback}. */
  Column column();

  /**
   * For a column whose declared type leaves open whether its values fit, the type that holds them
   * all. If the column is a decimal, its values settle its scale too.
   */
  Optional<Type> fallback();

  /** The expression that a query selects. */
  String selected();

  /**
   * Reads what was selected. A value that the type cannot hold throws as {@link
   * PartitionText#parse} does.
   */
  @Nullable Object read(ResultSet row, int index, Type type) throws SQLException;

  /** Holds at least for each row in which the value that is read is null, or is not. */
  Clause isNull(boolean wanted);

  /** Holds at least for each row whose value, as it is read, compares so. */
  Clause compare(Filter.Operator operator, Object value);
}
