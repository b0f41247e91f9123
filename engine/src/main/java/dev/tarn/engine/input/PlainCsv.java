package dev.tarn.engine.input;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tarn.engine.progress.Progress;
import java.io.IOException;
import java.io.InputStream;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A file in UTF-8 that starts with its header or its first row, and that has a column for each
 * field.
 *
 * @param repeatableName the second field of a row that may repeat the header, and so be no data
 * @param quoted whether quotes have their meaning
 * @param quotesEverything whether {@code ""} is how it writes a null
 */
public record PlainCsv(
    Input input,
    char delimiter,
    boolean header,
    @Nullable String repeatableName,
    boolean quoted,
    boolean quotesEverything,
    boolean keepsEmptyRows) {
  private static final int CHUNK_BYTES = 256 * 1024;
  private static final String BYTE_ORDER_MARK = new String("\uFEFF".getBytes(UTF_8), ISO_8859_1);

  public static String quotedNullsRemark(String name) {
    return "%s quotes every field, so \"\" was read as null.".formatted(name);
  }

  /**
   * Whether any CSV parser reads the text alike. It does not if a field has spaces before a quote,
   * which only some parsers drop, or if the last line may hold totals, which are no data.
   */
  public boolean isRegular(Progress progress) throws IOException {
    synchronized (input.regularity) {
      Boolean known = input.regularity.get(this);
      boolean regular = known == null ? scan(progress) : known;
      input.regularity.put(this, regular);
      return regular;
    }
  }

  private boolean scan(Progress progress) throws IOException {
    byte[] chunk = new byte[CHUNK_BYTES];
    QuoteScanner quotes = new QuoteScanner(delimiter);
    String previous = "";
    String last = "";
    try (InputStream bytes = input.bytes()) {
      for (int count; (count = bytes.readNBytes(chunk, 0, chunk.length)) > 0; ) {
        progress.advance(0, 0);
        previous = last;
        last = new String(chunk, 0, count, ISO_8859_1);
        if (previous.isEmpty() && last.startsWith(BYTE_ORDER_MARK + "\"")) {
          last = last.substring(BYTE_ORDER_MARK.length());
        }
        if (quoted && quotes.findsSpacedQuote(last)) {
          return false;
        }
      }
    }
    return input.options().keepDoubtfulRows || !endsInTotals((previous + last).stripTrailing());
  }

  private boolean endsInTotals(String text) {
    String line = text.substring(Math.max(text.lastIndexOf('\n'), text.lastIndexOf('\r')) + 1);
    return Stream.of(
            new String(line.getBytes(ISO_8859_1), UTF_8)
                .replace("\"", "")
                .split(Pattern.quote(String.valueOf(delimiter))))
        .filter(field -> !field.isBlank())
        .limit(1)
        .anyMatch(Totals::isLabel);
  }
}
