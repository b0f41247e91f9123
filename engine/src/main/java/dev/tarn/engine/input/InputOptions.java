package dev.tarn.engine.input;

import dev.tarn.api.error.InvalidArgumentException;
import dev.tarn.api.type.Type;
import dev.tarn.engine.value.BadValueException;
import dev.tarn.engine.value.DateOrder;
import dev.tarn.engine.value.DecimalMark;
import dev.tarn.engine.value.ValueParser;
import java.nio.charset.Charset;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.stream.Stream;
import org.apache.commons.text.StringTokenizer;
import org.apache.commons.text.matcher.StringMatcherFactory;
import org.jspecify.annotations.Nullable;

/**
 * How a file is written, as far as the user has said. What is left open is worked out from the
 * file. The same options come from the command line, the upload form, the Java API and the
 * properties of a table.
 */
public final class InputOptions {
  private static final Set<String> SWITCHES =
      Set.of(
          "no_quotes",
          "keep_empty_rows",
          "keep_doubtful_rows",
          "pad_short_rows",
          "trim",
          "evolve",
          "ignore_unknown");

  private static final Map<String, BiConsumer<InputOptions, String>> OPTIONS =
      Map.ofEntries(
          Map.entry("from_format", (to, text) -> to.format = choice(FileFormat.class, text)),
          Map.entry("sheet", (to, text) -> to.sheet = text),
          Map.entry("encoding", (to, text) -> to.encoding = encoding(text)),
          Map.entry("delimiter", (to, text) -> to.delimiter = delimiter(text)),
          Map.entry("no_quotes", (to, text) -> to.noQuotes = isOn(text)),
          Map.entry("escape", (to, text) -> to.backslashEscapes = isBackslash(text)),
          Map.entry("header_line", (to, text) -> to.headerLine = line(text)),
          Map.entry("skip_lines", InputOptions::skip),
          Map.entry("keep_empty_rows", (to, text) -> to.keepEmptyRows = isOn(text)),
          Map.entry("keep_doubtful_rows", (to, text) -> to.keepDoubtfulRows = isOn(text)),
          Map.entry("pad_short_rows", (to, text) -> to.padShortRows = isOn(text)),
          Map.entry("trim", (to, text) -> to.trim = isOn(text)),
          Map.entry("null", (to, text) -> to.nulls.add(text)),
          Map.entry("decimal", (to, text) -> to.decimalMark = choice(DecimalMark.class, text)),
          Map.entry("date_order", (to, text) -> to.dateOrder = choice(DateOrder.class, text)),
          Map.entry("base_year", (to, text) -> to.baseYear = year(text)),
          Map.entry("evolve", (to, text) -> to.evolve = isOn(text)),
          Map.entry("ignore_unknown", (to, text) -> to.ignoreUnknown = isOn(text)));

  @Nullable FileFormat format;
  @Nullable String sheet;
  @Nullable Charset encoding;
  @Nullable Character delimiter;
  boolean noQuotes;
  boolean backslashEscapes;
  @Nullable Integer headerLine;
  final Set<Long> skippedLines = new HashSet<>();
  boolean keepEmptyRows;
  boolean keepDoubtfulRows;
  boolean padShortRows;
  private boolean trim;
  private final List<String> nulls = new ArrayList<>();
  private @Nullable DecimalMark decimalMark;
  private @Nullable DateOrder dateOrder;
  private @Nullable Integer baseYear;
  private boolean ignoreUnknown;
  private boolean evolve;

  /** Set for a table's own files, which engines write without a header unless told otherwise. */
  boolean headerOptional;

  /** Set in a server, where one file must not take the memory of everything else. */
  boolean sharesMemory;

  public static boolean isOption(String name) {
    return OPTIONS.containsKey(name);
  }

  /** Takes options as {@link #set} does. */
  public static InputOptions of(Map<String, String> given) {
    InputOptions options = new InputOptions();
    given.forEach(options::set);
    return options;
  }

  /** Reads options as flags, split as a shell would split them: at spaces outside quotes. */
  public static InputOptions parse(String flags) {
    return ofFlags(
        new StringTokenizer(flags)
            .setQuoteMatcher(StringMatcherFactory.INSTANCE.quoteMatcher())
            .getTokenList());
  }

  /** Reads words such as {@code --trim}, {@code --null=NA} and {@code --delimiter}, {@code ;}. */
  public static InputOptions ofFlags(List<String> flags) {
    InputOptions options = new InputOptions();
    for (Iterator<String> words = flags.iterator(); words.hasNext(); ) {
      String[] flag = words.next().split("=", 2);
      String name = flag[0].replaceFirst("^--", "");
      if (name.equals(flag[0]) || !isOption(name)) {
        throw unknown(flag[0]);
      }
      if (flag.length == 1 && !SWITCHES.contains(name) && !words.hasNext()) {
        throw new InvalidArgumentException("--%s needs a value.".formatted(name));
      }
      options.set(
          name, flag.length == 2 ? flag[1] : SWITCHES.contains(name) ? "true" : words.next());
    }
    return options;
  }

  /**
   * Sets an option, which is named as its flag is but without the dashes. Those that may be
   * repeated gain a value.
   */
  public void set(String name, String value) {
    BiConsumer<InputOptions, String> option = OPTIONS.get(name);
    if (option == null) {
      throw unknown(name);
    }
    try {
      option.accept(this, value);
    } catch (BadValueException e) {
      throw new InvalidArgumentException(
          "Invalid value for option '--%s': %s".formatted(name, e.getMessage()), e);
    }
  }

  public InputOptions withOptionalHeader() {
    headerOptional = true;
    return this;
  }

  public InputOptions withSharedMemory() {
    sharesMemory = true;
    return this;
  }

  public @Nullable DecimalMark decimalMark() {
    return decimalMark;
  }

  public @Nullable DateOrder dateOrder() {
    return dateOrder;
  }

  public @Nullable Integer baseYear() {
    return baseYear;
  }

  public boolean keepsDoubtfulRows() {
    return keepDoubtfulRows;
  }

  public boolean ignoresUnknown() {
    return ignoreUnknown;
  }

  /** Whether a table may be given the columns and the wider types that the input needs. */
  public boolean evolves() {
    return evolve;
  }

  public boolean trims() {
    return trim;
  }

  /** The texts that mean null, with or without spaces around them. */
  public List<String> nulls() {
    return List.copyOf(nulls);
  }

  /** The cell for a text, which is null if the user said that it means null. */
  public @Nullable RawValue cell(String text, boolean declared) {
    if (!nulls.isEmpty() && nulls.contains(text.strip())) {
      return null;
    }
    return new RawValue.Text(trim ? text.strip() : text, declared);
  }

  private static InvalidArgumentException unknown(String word) {
    return new InvalidArgumentException(
        "Unknown option: '%s'.%s"
            .formatted(word, Suggestion.question(word.replaceFirst("^-+", ""), OPTIONS.keySet())));
  }

  private void skip(String lines) {
    Stream.of(lines.split(",", -1)).forEach(line -> skippedLines.add((long) line(line)));
  }

  private static boolean isOn(String text) {
    return (boolean) ValueParser.parse(text, Type.BOOLEAN);
  }

  private static <E extends Enum<E>> E choice(Class<E> choices, String text) {
    return EnumSet.allOf(choices).stream()
        .filter(choice -> choice.name().equalsIgnoreCase(text))
        .findAny()
        .orElseThrow(
            () ->
                new BadValueException(
                    "'%s' is not one of %s.".formatted(text, EnumSet.allOf(choices))));
  }

  private static Charset encoding(String text) {
    try {
      return Charset.forName(text);
    } catch (IllegalArgumentException e) {
      throw new BadValueException(
          "'%s' is not an encoding, as UTF-8, windows-1251 and Shift_JIS are.".formatted(text));
    }
  }

  private static char delimiter(String text) {
    if (text.equalsIgnoreCase("tab") || text.equals("\\t")) {
      return '\t';
    }
    if (text.length() != 1 || "\"\r\n".contains(text)) {
      throw new BadValueException("Give 'tab', or one character that is no quote or line break.");
    }
    return text.charAt(0);
  }

  private static boolean isBackslash(String text) {
    if (!text.equals("\\") && !text.equals("\"")) {
      throw new BadValueException("Give one backslash, or a quote if quotes are doubled.");
    }
    return text.equals("\\");
  }

  private static int line(String text) {
    if (!text.matches("\\d{1,9}")) {
      throw new BadValueException("'%s' is not the number of a line.".formatted(text));
    }
    return Integer.parseInt(text);
  }

  private static int year(String text) {
    if (!text.matches("[1-8]\\d{3}")) {
      throw new BadValueException("'%s' is not a year, such as 1950.".formatted(text));
    }
    return Integer.parseInt(text);
  }
}
