package dev.tarn.engine.load;

import com.fasterxml.jackson.core.JsonParser;
import dev.tarn.api.error.InvalidArgumentException;
import dev.tarn.api.type.Column;
import dev.tarn.api.type.Type;
import dev.tarn.engine.input.RawValue;
import dev.tarn.engine.input.Records;
import dev.tarn.engine.input.Totals;
import dev.tarn.engine.value.BadValueException;
import dev.tarn.engine.value.NestedParser;
import dev.tarn.engine.value.PlainNumber;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Optional;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Works out one column from its cells. It keeps count of strays, the values that have no type but
 * STRING: a few among typed ones are often no data at all, but totals, units or {@code n/a}.
 */
final class ColumnGuess {
  /** More strays than these are text that is meant. */
  private static final int FEW = 10;

  /** Numbers that are as likely a code (12E3), a phone number or an IP address. */
  private static final Pattern CODE =
      Pattern.compile("\\d+[eE]\\d+|\\d{1,3}(?: \\d{3})+|\\d{1,3}(?:\\.\\d{3}){3}");

  private final String name;
  private final TypeGuess guess = new TypeGuess();
  private @Nullable Type declared;
  private @Nullable String comment;
  private @Nullable InvalidArgumentException ambiguity;
  private @Nullable InvalidArgumentException totals;
  private long typed;
  private long strays;
  private String firstStray = "";

  ColumnGuess(String name) {
    this.name = name;
  }

  String name() {
    return name;
  }

  /** Takes the type and the comment that a file's schema gives. */
  void declare(Column field, String file) {
    Type type = field.type();
    if (declared != null && !declared.toString().equals(type.toString())) {
      throw new InvalidArgumentException(
          "The column '%s' is %s in %s, but %s in an earlier file. Choose a type with --columns."
              .formatted(name, type, file, declared));
    }
    declared = type;
    comment = comment == null ? field.comment() : comment;
  }

  void observe(RawValue cell, int field, Records records, Conventions conventions) {
    if (strays > FEW) {
      return;
    }
    if (cell instanceof RawValue.Json json) {
      observeJson(json.text());
      typed++;
    } else if (cell instanceof RawValue.Text text && !text.text().isBlank()) {
      try {
        if (offer(text.text().strip(), text.declared(), field, conventions)) {
          typed++;
        } else {
          observeStray(text.text(), records);
        }
      } catch (AmbiguousException e) {
        if (ambiguity == null) {
          ambiguity =
              new InvalidArgumentException(
                  "%s, column '%s': %s".formatted(records.place(), name, e.getMessage()));
        }
      }
    }
  }

  private void observeStray(String text, Records records) {
    if (++strays == 1) {
      firstStray = "%s on line %s".formatted(BadValueException.quote(text), records.line());
    }
    if (totals == null && Totals.isLabel(text)) {
      totals =
          records.error(
              ("It has '%s' among the values of column '%s', so it may hold totals. Give"
                      + " --skip_lines %s to leave it out, or --keep_doubtful_rows if it is data.")
                  .formatted(text, name, records.line()));
    }
  }

  /** Throws if the label of a row of totals is among the few strays of a column of values. */
  void requireNoTotals() {
    if (totals != null && doubt().isPresent()) {
      throw totals;
    }
  }

  private void observeJson(String text) {
    if (guess.offerNumber(text) || guess.offerNotFinite(text)) {
      return;
    }
    try (JsonParser json = NestedParser.tokens(text.replaceFirst("^[+-]?[IN].*", "\"NaN\""))) {
      json.nextToken();
      guess.observe(json);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private boolean offer(String text, boolean declaredText, int field, Conventions conventions) {
    // The cheap tests come first.
    boolean likeDate = text.length() > 4 && text.charAt(4) == '-';
    if ((likeDate && guess.offerDate(text)) || (!declaredText && guess.offerBoolean(text))) {
      return true;
    }
    if (!declaredText) {
      String plain = conventions.number(field, text, false);
      if (plain != null) {
        return (PlainNumber.scale(text) >= 0 || !CODE.matcher(text).matches())
            && guess.offerNumber(plain);
      }
    }
    if (guess.offerNotFinite(text)) {
      return true;
    }
    // Eight digits are a date only where the column is known to hold dates.
    String iso = text.chars().allMatch(Character::isDigit) ? null : conventions.date(field, text);
    return iso != null && guess.offerDate(iso);
  }

  /** Throws if the column would have a type, were it not for a value with two meanings. */
  Column column() {
    if (declared != null) {
      return Column.of(name, declared, comment);
    }
    if (strays > 0 || (typed > 0 && guess.type().equals(Type.STRING))) {
      return Column.of(name, Type.STRING);
    }
    if (ambiguity != null) {
      throw ambiguity;
    }
    return Column.of(name, guess.type());
  }

  /** As in {@link Inference#narrowColumns}. A column without values so far may only have nulls. */
  Optional<Type> narrowType() {
    if (declared != null || (strays > 0 && strays <= FEW && typed > 0)) {
      return Optional.empty();
    }
    return strays > 0
        ? Optional.of(Type.STRING)
        : typed == 0 ? Optional.of(Type.NULL) : guess.narrowType();
  }

  /** Names the strays, if few of them decided the type. */
  Optional<String> doubt() {
    if (strays == 0 || strays > FEW || strays >= typed || guess.type().equals(Type.STRING)) {
      return Optional.empty();
    }
    return Optional.of(
        "%s would be %s, but is STRING because of %s%s."
            .formatted(
                column().quotedName(),
                guess.type(),
                firstStray,
                strays > 1 ? " and " + (strays - 1) + " more" : ""));
  }
}
