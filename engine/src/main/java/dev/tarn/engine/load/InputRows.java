package dev.tarn.engine.load;

import dev.tarn.api.rows.Row;
import dev.tarn.api.rows.RowReader;
import dev.tarn.api.type.Column;
import dev.tarn.engine.input.Input;
import dev.tarn.engine.input.InputFiles;
import dev.tarn.engine.input.ReadAhead;
import dev.tarn.engine.progress.Progress;
import dev.tarn.formats.parquet.DurationUnits;
import dev.tarn.formats.values.HeldRows;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The rows of all the files of a source, one file after the other. */
public final class InputRows implements RowReader {
  private final InputFiles source;
  private final List<Input> inputs;
  private final List<Column> columns;
  private final Progress progress;
  private final long totalBytes;
  private final DurationUnits units;
  private final Remarks remarks = new Remarks();
  private final ReadAhead<Row> ahead = new ReadAhead<>(this::read, HeldRows::bytes);
  private int index;
  private long doneBytes;
  private long rows;
  private @Nullable FileRows current;

  public InputRows(InputFiles source, List<Column> columns, Progress progress) {
    this.source = source;
    this.inputs = source.inputs();
    this.columns = columns;
    this.progress = progress;
    totalBytes = source.size();
    units = new DurationUnits(columns);
  }

  @Override
  public List<Column> columns() {
    return columns;
  }

  @Override
  public boolean hasNext() {
    return ahead.hasNext();
  }

  /** Runs ahead of the rest, on another thread. */
  private @Nullable Row read() {
    for (; index < inputs.size(); index++) {
      Input input = inputs.get(index);
      if (current == null) {
        current = new FileRows(input, columns);
        units.require(current.records().schema(), input.name());
      }
      Row row = current.next();
      if (row != null) {
        progress.advance(++rows, (double) (doneBytes + input.bytesRead()) / totalBytes);
        return row;
      }
      remarks.addAll(current.remarks());
      remarks.countPadded(current.paddedTexts());
      closeFile();
      doneBytes += input.size();
    }
    return null;
  }

  @Override
  public Row next() {
    return ahead.next();
  }

  /** What the user should know about the files that have been read. */
  public List<String> remarks() {
    ahead.awaitIdle();
    return remarks.about(source);
  }

  @Override
  public void close() {
    ahead.awaitIdle();
    closeFile();
  }

  private void closeFile() {
    if (current != null) {
      current.close();
      current = null;
    }
  }
}
