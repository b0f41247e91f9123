package dev.tarn.engine.output;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import org.apache.commons.csv.CSVFormat;
import org.apache.commons.csv.QuoteMode;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/** Writes CSV in which a null is an empty field, and an empty text is {@code ""}. */
public final class CsvLine {
  private static final CSVFormat QUOTED =
      CSVFormat.RFC4180.builder().setQuoteMode(QuoteMode.ALL).get();
  private static final char BYTE_ORDER_MARK = 0xFEFF;

  private final CSVFormat asNeeded;
  private final String separators;

  /** For lines of {@code width} fields. */
  CsvLine(char delimiter, int width) {
    this.asNeeded = CSVFormat.RFC4180.builder().setDelimiter(delimiter).get();
    // A lone field shows no delimiter, so a reader might take any of the usual ones in it for that.
    this.separators = width == 1 ? ",;\t|" : String.valueOf(delimiter);
  }

  public static String of(List<? extends @Nullable String> fields) {
    return new CsvLine(',', fields.size()).join(fields);
  }

  /** The characters for which a field is quoted, as they may separate fields. */
  String separators() {
    return separators;
  }

  String join(List<? extends @Nullable String> fields) {
    StringBuilder line = new StringBuilder();
    try {
      for (int i = 0; i < fields.size(); i++) {
        String field = fields.get(i);
        if (i > 0) {
          line.append(asNeeded.getDelimiterString());
        }
        if (field != null) {
          (wouldBeMisread(field) ? QUOTED : asNeeded).print(field, line, true);
        }
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return line.toString();
  }

  /** Many readers trim fields that are not quoted. */
  private boolean wouldBeMisread(String field) {
    return field.strip().length() != field.length()
        || field.indexOf(BYTE_ORDER_MARK) >= 0
        || StringUtils.containsAny(field, separators);
  }
}
