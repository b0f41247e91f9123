package dev.tarn.toolkit.load;

import dev.tarn.api.rows.Row;
import dev.tarn.api.rows.RowReader;
import dev.tarn.api.type.Column;
import dev.tarn.toolkit.input.Input;
import dev.tarn.toolkit.input.Source;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.NoSuchElementException;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The rows of all the files of a source, one file after the other. */
public final class SourceRows implements RowReader {
  /** Enough for one file's, and not a screenful for a folder's. */
  private static final int MAX_REMARKS = 12;

  private final List<Input> inputs;
  private final List<Column> columns;
  private final RowCounter progress;
  private final long totalBytes;
  private final Set<String> remarks = new LinkedHashSet<>();
  private int index;
  private long doneBytes;
  private @Nullable FileRows current;
  private @Nullable Row upcoming;

  public SourceRows(Source source, List<Column> columns, RowCounter progress) {
    this.inputs = source.inputs();
    this.columns = columns;
    this.progress = progress;
    totalBytes = inputs.stream().mapToLong(Input::size).sum();
  }

  @Override
  public List<Column> columns() {
    return columns;
  }

  @Override
  public boolean hasNext() {
    while (upcoming == null && index < inputs.size()) {
      Input input = inputs.get(index);
      if (current == null) {
        current = new FileRows(input, columns);
      }
      upcoming = current.next();
      if (upcoming != null) {
        progress.row(doneBytes + input.bytesRead(), totalBytes);
      } else {
        remarks.addAll(current.remarks());
        close();
        doneBytes += input.size();
        index++;
      }
    }
    return upcoming != null;
  }

  @Override
  public Row next() {
    Row row = hasNext() ? upcoming : null;
    if (row == null) {
      throw new NoSuchElementException();
    }
    upcoming = null;
    return row;
  }

  /** What the user should know about the files that have been read. */
  public List<String> remarks() {
    List<String> first = new ArrayList<>(remarks.stream().limit(MAX_REMARKS).toList());
    if (remarks.size() > MAX_REMARKS) {
      first.add("And %s more such remarks.".formatted(remarks.size() - MAX_REMARKS));
    }
    return first;
  }

  @Override
  public void close() {
    if (current != null) {
      current.close();
      current = null;
    }
  }
}
