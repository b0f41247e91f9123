package dev.tarn.cli.load;

import dev.tarn.api.type.Column;
import dev.tarn.api.type.Type;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * The few values that made an inferred column a STRING, when all its others have a type. They are
 * often no data at all: a row of totals or of units, or {@code n/a}.
 */
final class Strays {
  /** More than these are text that is meant. */
  private static final int FEW = 10;

  private static final int MAX_SHOWN = 40;

  private final int field;
  private final TypeGuess others = new TypeGuess();
  private long otherCount;
  private long count;
  private String first = "";

  private Strays(int field) {
    this.field = field;
  }

  /** A remark for each column that has strays. Real text ends this pass within a few lines. */
  static List<String> remarks(Input input, List<Column> inferred) {
    List<Strays> suspects =
        IntStream.range(0, inferred.size())
            .filter(field -> inferred.get(field).type().equals(Type.STRING))
            .mapToObj(Strays::new)
            .toList();
    CsvRecords records = new CsvRecords(input);
    for (@Nullable String[] fields = records.next();
        fields != null && suspects.stream().anyMatch(Strays::areFew);
        fields = records.next()) {
      for (Strays suspect : suspects) {
        suspect.observe(fields[suspect.field], records.line());
      }
    }
    return suspects.stream()
        .filter(Strays::decidedTheType)
        .map(strays -> strays.remark(inferred.get(strays.field)))
        .toList();
  }

  private void observe(@Nullable String text, long line) {
    if (text == null || text.isBlank() || !areFew()) {
      return;
    }
    TypeGuess alone = new TypeGuess();
    alone.observe(text);
    if (!alone.type().equals(Type.STRING)) {
      others.observe(text);
      otherCount++;
    } else if (++count == 1) {
      String shown = text.length() > MAX_SHOWN ? text.substring(0, MAX_SHOWN) + "..." : text;
      first = "'%s' on line %s".formatted(shown, line);
    }
  }

  private boolean areFew() {
    return count <= FEW;
  }

  private boolean decidedTheType() {
    return areFew() && count < otherCount && !others.type().equals(Type.STRING);
  }

  private String remark(Column column) {
    return "%s would be %s, but is STRING because of %s%s."
        .formatted(
            column.quotedName(),
            others.type(),
            first,
            count > 1 ? " and " + (count - 1) + " more" : "");
  }
}
