package dev.tarn.engine.input;

import dev.tarn.engine.value.BadValueException;
import org.jspecify.annotations.Nullable;

/** A row of a sheet up to its last cell that is not empty, with each cell in its plain spelling. */
@SuppressWarnings("ArrayRecordComponent")
record SheetRow(long line, @Nullable String[] texts, Kind[] kinds, boolean addsUp)
    implements GridRecords.Fields {
  enum Kind {
    TEXT,
    /** A number or a boolean. */
    LITERAL,
    /** A date, a time, an error or a typed-in number, whose text tells which. */
    SPELLED,
    /** A formula whose result the file lacks. */
    UNCALCULATED
  }

  static SheetRow empty(long line) {
    return new SheetRow(line, new String[0], new Kind[0], false);
  }

  @Override
  public @Nullable RawValue cell(int index, String text, InputOptions options) {
    return switch (kinds[index]) {
      case TEXT -> options.cell(text, true);
      case LITERAL -> options.cell(text, false) == null ? null : new RawValue.Json(text);
      case SPELLED -> options.cell(text, false);
      case UNCALCULATED ->
          throw new BadValueException(
              "The file has no result for the formula %s. Open it in a spreadsheet, and save it."
                  .formatted(BadValueException.quote(text)));
    };
  }
}
