package dev.tarn.providers.jdbc;

import dev.tarn.api.type.Type;
import java.math.BigDecimal;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.DateTimeException;

/** Settles the type of a column that has a {@link SqlColumn#fallback}, by its first values. */
final class TypeSurvey {
  static final int ROWS = 100_000;

  /** Room for the rows that were not seen, with enough left to multiply two values. */
  private static final int SPARE_SCALE = 10;

  private final SqlColumn column;
  private final Type preferred;
  private boolean fits = true;
  private int wholeDigits;
  private int scale;
  private int neededScale;

  TypeSurvey(SqlColumn column) {
    this.column = column;
    this.preferred = column.column().type();
  }

  void see(ResultSet row, int index) throws SQLException {
    String text = row.getString(index);
    if (text == null || !fits) {
      return;
    }
    try {
      if (preferred instanceof Type.Decimal) {
        BigDecimal value = new BigDecimal(text);
        wholeDigits = Math.max(wholeDigits, value.precision() - value.scale());
        scale = Math.max(scale, value.scale());
        neededScale = Math.max(neededScale, value.stripTrailingZeros().scale());
      } else {
        column.read(row, index, preferred);
      }
    } catch (IllegalArgumentException | DateTimeException e) {
      fits = false;
    }
  }

  Type type(boolean sawAll) {
    int room = Type.Decimal.MAX_PRECISION - wholeDigits;
    if (!fits || neededScale > room) {
      return column.fallback().orElseThrow();
    }
    if (!(preferred instanceof Type.Decimal)) {
      return preferred;
    }
    // MySQL pads every value with zeros, up to 38 of them.
    int chosen = Math.max(neededScale, sawAll ? Math.min(scale, SPARE_SCALE) : SPARE_SCALE);
    return Type.decimal(Type.Decimal.MAX_PRECISION, Math.min(chosen, room));
  }
}
