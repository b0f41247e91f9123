package dev.tarn.engine.input;

import static java.util.Objects.requireNonNull;

import dev.tarn.api.error.InvalidArgumentException;
import dev.tarn.engine.value.BadValueException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * One pass over rows of fields under a header, as CSV files and sheets have them. It leaves out the
 * rows that are certainly no data, and stops at those that may be none.
 */
abstract class GridRecords implements Records {
  private static final String BYTE_ORDER_MARK = "\uFEFF";

  private final String name;
  private final InputOptions options;
  private final Header header;
  private final List<String> names = new ArrayList<>();
  private final List<String> remarks = new ArrayList<>();

  /** For each field of a row, the index of its name, or -1 if it is an empty margin. */
  private final List<Integer> targets = new ArrayList<>();

  private @Nullable String[] headerFields = {};
  private @Nullable Fields peeked;
  private long unitsLine = -1;
  private long line;
  private long rows;
  private long emptyRows;
  private long shortRows;
  private long repeatedHeaders;
  private boolean mayBeTotals;

  /** A row as the file has it. */
  interface Fields {
    /** The line on which it starts. */
    long line();

    @Nullable String[] texts();

    /** The cell for a text that is not null. */
    @Nullable RawValue cell(int index, String text, InputOptions options);

    /** Whether the file itself says that the row adds up those above it. */
    default boolean addsUp() {
      return false;
    }
  }

  GridRecords(String name, InputOptions options, Header header) {
    this.name = name;
    this.options = options;
    this.header = header;
    line = header.firstLine();
  }

  /** The next row, from the header's first line on, or null at the end. */
  abstract @Nullable Fields read();

  /** Starts another pass over the same rows. */
  abstract GridRecords again();

  /** Whether {@code ""} means null. */
  abstract boolean emptyIsNull();

  /** What to do about a row with a field that belongs to no column. */
  abstract String adviceOnSurplus(@Nullable String[] fields);

  /** Whether a row must have a field for each column, even if that is empty. */
  abstract boolean hasFullRows();

  /** Reads the header. Call it once, as soon as {@link #read} works. */
  final void start() {
    if (header.line() != null) {
      headerFields = requireNonNull(read()).texts();
      name(headerFields);
    } else {
      name(header.positionalNames().toArray(String[]::new));
    }
    if (!options.keepDoubtfulRows) {
      List<GridSample.Line> first =
          header.below().stream()
              .filter(row -> !options.skippedLines.contains(row.number()))
              .toList();
      UnitsRow.among(first, options).ifPresent(this::leaveOut);
    }
  }

  private void name(@Nullable String[] fields) {
    for (String field : fields) {
      boolean unnamed = field == null || field.isBlank();
      if (unnamed && !header.isUsed(targets.size())) {
        targets.add(-1);
      } else if (names.size() == MAX_NAMES) {
        throw error("The row has over %s fields. Each is a column.".formatted(MAX_NAMES));
      } else {
        targets.add(names.size());
        names.add(field == null || unnamed ? "column_" + targets.size() : field);
      }
    }
    List<String> distinct = FieldNames.distinct(names);
    for (int i = 0; i < names.size(); i++) {
      if (!distinct.get(i).equals(names.get(i))) {
        remarks.add(
            "The header of %s repeats '%s', so field %s is called '%s'."
                .formatted(name, names.get(i), targets.indexOf(i) + 1, distinct.get(i)));
        names.set(i, distinct.get(i));
      }
    }
  }

  private void leaveOut(UnitsRow units) {
    if (!units.certain()) {
      throw doubtful(
          units.line(),
          "It has '%s' where the rows below have values, so it may hold units or more of the header."
              .formatted(units.word()));
    }
    unitsLine = units.line();
    remarks.add("Left out line %s of %s, which holds units.".formatted(unitsLine, name));
  }

  private InvalidArgumentException doubtful(long at, String cause) {
    return errorAt(
        at,
        "%s Give --skip_lines %s to leave it out, or --keep_doubtful_rows if it is data."
            .formatted(cause, at));
  }

  final InvalidArgumentException errorAt(long at, String problem) {
    line = at;
    return error(problem);
  }

  @Override
  public final List<String> names() {
    return names;
  }

  @Override
  public final @Nullable RawValue @Nullable [] next() {
    Fields row = nextKept();
    if (row == null) {
      return null;
    }
    mayBeTotals =
        !options.keepDoubtfulRows
            && names.size() > 1
            && (row.addsUp() || Totals.isLabelled(row.texts()));
    if (mayBeTotals) {
      peeked = nextKept();
      if (peeked == null) {
        leaveOutTotals(row);
        return null;
      }
    }
    rows++;
    line = row.line();
    return cells(row);
  }

  private void leaveOutTotals(Fields last) {
    Totals totals = new Totals(last.texts().length);
    try (GridRecords above = again()) {
      for (long i = 0; i < rows; i++) {
        totals.add(requireNonNull(above.nextKept()).texts());
      }
    }
    if (!totals.areIn(last.texts())) {
      throw doubtful(
          last.line(), "It looks like totals, but is not just the sums of the rows above.");
    }
    remarks.add(
        "Left out line %s of %s, which holds the totals of the rows above."
            .formatted(last.line(), name));
  }

  private @Nullable Fields nextKept() {
    Fields row = peeked;
    peeked = null;
    if (row == null) {
      do {
        row = read();
      } while (row != null && isSkipped(row));
    }
    return row;
  }

  private boolean isSkipped(Fields row) {
    if (row.line() == unitsLine
        || (!options.skippedLines.isEmpty() && options.skippedLines.contains(row.line()))) {
      return true;
    }
    @Nullable String[] fields = row.texts();
    // With a single column, a blank line is the only way to write a null.
    boolean single = targets.size() == 1;
    if (!single && fields.length == 1 && (fields[0] == null || fields[0].isBlank())) {
      return true;
    }
    if (repeatsHeader(fields)) {
      repeatedHeaders++;
      return true;
    }
    for (String field : fields) {
      if (!isNull(field)) {
        return false;
      }
    }
    emptyRows++;
    return !single && !options.keepEmptyRows;
  }

  /** Files that were joined keep their headers, each perhaps after its byte-order mark. */
  private boolean repeatsHeader(@Nullable String[] fields) {
    int width = headerFields.length;
    return repeatableName().isPresent()
        && fields.length == width
        && Arrays.equals(fields, 1, width, headerFields, 1, width)
        && (Objects.equals(fields[0], headerFields[0])
            || (BYTE_ORDER_MARK + headerFields[0]).equals(fields[0]));
  }

  /** The header's second field, if rows that repeat the header are left out. */
  final Optional<String> repeatableName() {
    return options.keepDoubtfulRows || headerFields.length < 2
        ? Optional.empty()
        : Optional.ofNullable(headerFields[1]);
  }

  private boolean isNull(@Nullable String field) {
    return field == null || (field.isEmpty() && emptyIsNull());
  }

  /** Overridden to count them. */
  void sawEmptyText() {}

  private @Nullable RawValue[] cells(Fields row) {
    @Nullable String[] fields = row.texts();
    @Nullable RawValue[] cells = new RawValue[names.size()];
    for (int i = 0; i < Math.max(fields.length, targets.size()); i++) {
      int target = i < targets.size() ? targets.get(i) : -1;
      if (i >= fields.length && target >= 0 && hasFullRows()) {
        if (!options.padShortRows) {
          throw error(
              target,
              ("The row ends before this column: it has %s of %s fields. If it is no data, give"
                      + " --skip_lines %s. --pad_short_rows fills such rows with nulls.")
                  .formatted(fields.length, targets.size(), line));
        }
        shortRows++;
        break;
      }
      String field = i < fields.length ? fields[i] : null;
      if (field == null) {
        continue;
      }
      if (target >= 0) {
        if (field.isEmpty()) {
          sawEmptyText();
        }
        try {
          cells[target] = isNull(field) ? null : row.cell(i, field, options);
        } catch (BadValueException e) {
          throw error(target, String.valueOf(e.getMessage()));
        }
      } else if (!field.isBlank()) {
        throw error(
            "The row has %s fields, and field %s belongs to no column. %s"
                .formatted(fields.length, i + 1, adviceOnSurplus(fields)));
      }
    }
    return cells;
  }

  /** Whether each field is a column, and the header is followed by the rows at once. */
  final boolean isRegular() {
    return names.size() == targets.size() && unitsLine < 0;
  }

  @Override
  public final long line() {
    return line;
  }

  @Override
  public final String place() {
    return "Line %s of %s".formatted(line, name);
  }

  @Override
  public final String doubt() {
    return rows == 1 || mayBeTotals
        ? " If the line holds units or totals, give --skip_lines %s.".formatted(line)
        : "";
  }

  @Override
  public List<String> remarks() {
    List<String> all = new ArrayList<>();
    if (header.hasTitle()) {
      all.add(
          "Took line %s of %s for the header, and skipped what is above it. --header_line names another."
              .formatted(header.firstLine(), name));
    }
    all.addAll(remarks);
    if (repeatedHeaders > 0) {
      all.add(
          "Lines of %s that repeat its header, and were left out: %s."
              .formatted(name, repeatedHeaders));
    }
    if (shortRows > 0) {
      all.add("Short rows of %s that were filled with nulls: %s.".formatted(name, shortRows));
    }
    if (emptyRows > 0 && !options.keepEmptyRows) {
      all.add(
          (targets.size() == 1
                  ? "Empty lines in %s, which has one column, and so nulls: %s."
                  : "Empty rows skipped in %s: %s. --keep_empty_rows loads them as nulls.")
              .formatted(name, emptyRows));
    }
    return all;
  }
}
