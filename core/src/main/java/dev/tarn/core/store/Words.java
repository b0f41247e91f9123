package dev.tarn.core.store;

import dev.tarn.api.ObjectKind;
import dev.tarn.api.type.Column;
import dev.tarn.api.type.Type;
import dev.tarn.core.store.body.Body;
import dev.tarn.core.store.body.IntentBody;
import dev.tarn.core.store.body.NoteBody;
import dev.tarn.core.store.body.TableBody;
import dev.tarn.core.store.body.ViewBody;
import java.text.Normalizer;
import java.util.EnumSet;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The words by which objects are searched. They are split here, so that every database's index
 * finds the same.
 */
public final class Words {
  private static final int MAX_LENGTH = 40;
  private static final int MAX_WORDS = 4000;
  private static final Pattern MARKS = Pattern.compile("\\p{M}+");
  private static final Pattern SEPARATORS = Pattern.compile("[^\\p{L}\\p{N}]+");
  private static final Pattern HUMPS = Pattern.compile("(?<=\\p{Ll})(?=\\p{Lu})");

  /** The kinds that a search finds. */
  private static final Set<ObjectKind> KINDS =
      EnumSet.of(
          ObjectKind.CATALOG,
          ObjectKind.SCHEMA,
          ObjectKind.TABLE,
          ObjectKind.VIEW,
          ObjectKind.FILESET,
          ObjectKind.FUNCTION,
          ObjectKind.MODEL,
          ObjectKind.TAG);

  private Words() {}

  /** The words that someone typed, in lower case and without accents. */
  public static List<String> asked(String text) {
    return split(text).map(Words::fold).distinct().toList();
  }

  /** The words that a text is found by. One in camel case counts whole, and by its parts. */
  public static Stream<String> in(@Nullable String text) {
    return text == null
        ? Stream.empty()
        : split(text)
            .mapMulti(
                (word, found) -> {
                  String whole = fold(word);
                  found.accept(whole);
                  if (!whole.equals(word)) {
                    HUMPS.splitAsStream(word).map(Words::fold).forEach(found);
                  }
                });
  }

  /** The term of the index for a word, in an object's name or anywhere. */
  public static String term(String word, boolean inName) {
    return (inName ? "n" : "a") + word;
  }

  /** An object's terms, with spaces between them; empty if it is not to be found. */
  public static String termsOf(Entry entry) {
    if (!isSearched(entry)) {
      return "";
    }
    Stream<String> anywhere =
        Stream.of(
                in(entry.name()),
                in(entry.body().comment()),
                fields(entry.body())
                    .flatMap(field -> Stream.concat(in(field.name()), in(field.comment()))))
            .flatMap(words -> words);
    return Stream.concat(
            in(entry.name()).map(word -> term(word, true)), anywhere.map(word -> term(word, false)))
        .distinct()
        .limit(MAX_WORDS)
        .collect(Collectors.joining(" "));
  }

  /**
   * Whether two states of an object have the same terms, which is quicker to tell than what those
   * are.
   */
  public static boolean same(Entry before, Entry after) {
    return before.name().equals(after.name())
        && Objects.equals(before.body().comment(), after.body().comment())
        && columns(before.body()).equals(columns(after.body()));
  }

  /** An object's columns, and the fields nested in them. */
  public static Stream<Column> fields(Body body) {
    return columns(body).stream().flatMap(Words::withNested);
  }

  private static boolean isSearched(Entry entry) {
    return KINDS.contains(entry.kind())
        && !(entry.body() instanceof NoteBody)
        && !(entry.body() instanceof IntentBody);
  }

  private static List<Column> columns(Body body) {
    if (body instanceof TableBody table) {
      return table.state().definition().columns();
    }
    return body instanceof ViewBody view
        ? view.state().currentVersion().query().columns()
        : List.of();
  }

  private static Stream<Column> withNested(Column column) {
    Type type = column.type();
    while (type instanceof Type.ArrayOf || type instanceof Type.MapOf) {
      type = type instanceof Type.ArrayOf array ? array.element() : ((Type.MapOf) type).value();
    }
    return type instanceof Type.Struct struct
        ? Stream.concat(Stream.of(column), struct.fields().stream().flatMap(Words::withNested))
        : Stream.of(column);
  }

  private static Stream<String> split(String text) {
    String bare =
        text.chars().allMatch(next -> next < 128)
            ? text
            : MARKS.matcher(Normalizer.normalize(text, Normalizer.Form.NFKD)).replaceAll("");
    return SEPARATORS.splitAsStream(bare).filter(word -> !word.isEmpty());
  }

  private static String fold(String word) {
    String lower = word.toLowerCase(Locale.ROOT);
    return lower.codePointCount(0, lower.length()) <= MAX_LENGTH
        ? lower
        : lower.substring(0, lower.offsetByCodePoints(0, MAX_LENGTH));
  }
}
