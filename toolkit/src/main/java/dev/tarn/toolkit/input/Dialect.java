package dev.tarn.toolkit.input;

import static java.util.Objects.requireNonNull;

import dev.tarn.api.error.InvalidArgumentException;
import dev.tarn.toolkit.value.DateOrder;
import dev.tarn.toolkit.value.DecimalMark;
import java.nio.charset.Charset;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.apache.commons.text.StringTokenizer;
import org.apache.commons.text.matcher.StringMatcherFactory;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;
import picocli.CommandLine.TypeConversionException;

/** The flags that say how a file is written. What they leave open is worked out from the file. */
public final class Dialect {
  @Option(
      names = "--from_format",
      paramLabel = "KIND",
      description = "One of ${COMPLETION-CANDIDATES}. Default: by name and content.")
  @Nullable FileFormat format;

  @Option(
      names = "--encoding",
      paramLabel = "NAME",
      converter = Encoding.class,
      description = "Such as windows-1251. UTF-8, UTF-16 and Windows-1252 need no flag.")
  @Nullable Charset encoding;

  @Option(
      names = "--delimiter",
      paramLabel = "CHAR",
      converter = Delimiter.class,
      description = "What separates fields: a character, or 'tab'. , ; | and tabs need no flag.")
  @Nullable Character delimiter;

  @Option(names = "--no_quotes", description = "A \" is an ordinary character, and quotes nothing.")
  boolean noQuotes;

  @Option(
      names = "--header_line",
      paramLabel = "N",
      converter = Line.class,
      description = "The line with the column names, or 0 if there is none.")
  @Nullable Integer headerLine;

  @Option(
      names = "--skip_lines",
      paramLabel = "N",
      split = ",",
      description = "Lines that are no data, such as units or totals.")
  List<Long> skippedLines = new ArrayList<>();

  @Option(names = "--keep_empty_rows", description = "Load a row of empty fields as nulls.")
  boolean keepEmptyRows;

  @Option(names = "--trim", description = "Drop the spaces around text.")
  boolean trim;

  @Option(
      names = "--null",
      paramLabel = "TEXT",
      description = "A text that means null, such as n/a. May be repeated.")
  List<String> nulls = new ArrayList<>();

  @Option(
      names = "--decimal",
      paramLabel = "MARK",
      description = "POINT if 1,234 is over a thousand, or COMMA if 1.234 is.")
  private @Nullable DecimalMark decimalMark;

  @Option(
      names = "--date_order",
      paramLabel = "ORDER",
      description = "One of ${COMPLETION-CANDIDATES}, for dates such as 03/04/2030.")
  private @Nullable DateOrder dateOrder;

  @Option(
      names = "--base_year",
      paramLabel = "YEAR",
      converter = Year.class,
      description = "A year of two digits is one of the hundred from this one.")
  private @Nullable Integer baseYear;

  @Option(names = "--ignore_unknown", description = "Leave out fields that the table lacks.")
  private boolean ignoreUnknown;

  /** Set for a table's own files, which engines write without a header unless told otherwise. */
  boolean headerOptional;

  /** Set in a server, where one file must not take the memory of everything else. */
  boolean sharesMemory;

  @Spec private @Nullable CommandSpec spec;

  /** Reads flags as a shell would split them: at spaces outside quotes. */
  public static Dialect parse(String flags) {
    StringTokenizer words =
        new StringTokenizer(flags).setQuoteMatcher(StringMatcherFactory.INSTANCE.quoteMatcher());
    Dialect dialect = new Dialect();
    try {
      // Picocli would otherwise read the file that a word with @ names.
      new CommandLine(dialect)
          .setExpandAtFiles(false)
          .setCaseInsensitiveEnumValuesAllowed(true)
          .parseArgs(words.getTokenArray());
    } catch (CommandLine.ParameterException e) {
      throw new InvalidArgumentException(String.valueOf(e.getMessage()), e);
    }
    return dialect;
  }

  /** One of these flags that the command line has. */
  public Optional<String> givenFlag() {
    CommandSpec own = requireNonNull(spec, "The flags were not parsed");
    return own.commandLine().getParseResult().matchedOptions().stream()
        .map(OptionSpec::longestName)
        .filter(own.optionsMap()::containsKey)
        .findFirst();
  }

  public Dialect withOptionalHeader() {
    headerOptional = true;
    return this;
  }

  public Dialect withSharedMemory() {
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

  /** Whether the user said where the header is, or that there is none. */
  public boolean namesHeader() {
    return headerLine != null;
  }

  public boolean ignoresUnknown() {
    return ignoreUnknown;
  }

  /** The cell for a text, which is null if the user said that it means null. */
  @Nullable Cell cell(String text, boolean declared) {
    if (!nulls.isEmpty() && nulls.contains(text.strip())) {
      return null;
    }
    return new Cell.Text(trim ? text.strip() : text, declared);
  }

  static final class Encoding implements ITypeConverter<Charset> {
    @Override
    public Charset convert(String text) {
      try {
        return Charset.forName(text);
      } catch (IllegalArgumentException e) {
        throw new TypeConversionException(
            "'%s' is not an encoding, as UTF-8, windows-1251 and Shift_JIS are.".formatted(text));
      }
    }
  }

  static final class Delimiter implements ITypeConverter<Character> {
    @Override
    public Character convert(String text) {
      if (text.equalsIgnoreCase("tab") || text.equals("\\t")) {
        return '\t';
      }
      if (text.length() != 1 || "\"\r\n".contains(text)) {
        throw new TypeConversionException(
            "Give 'tab', or one character that is no quote or line break.");
      }
      return text.charAt(0);
    }
  }

  static final class Line implements ITypeConverter<Integer> {
    @Override
    public Integer convert(String text) {
      if (!text.matches("\\d{1,9}")) {
        throw new TypeConversionException("'%s' is not the number of a line.".formatted(text));
      }
      return Integer.valueOf(text);
    }
  }

  static final class Year implements ITypeConverter<Integer> {
    @Override
    public Integer convert(String text) {
      if (!text.matches("[1-8]\\d{3}")) {
        throw new TypeConversionException("'%s' is not a year, such as 1950.".formatted(text));
      }
      return Integer.valueOf(text);
    }
  }
}
