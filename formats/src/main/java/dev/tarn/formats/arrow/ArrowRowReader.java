package dev.tarn.formats.arrow;

import static java.util.Objects.requireNonNull;

import dev.tarn.api.error.InvalidArgumentException;
import dev.tarn.api.error.TarnException;
import dev.tarn.api.error.UnsupportedException;
import dev.tarn.api.rows.Row;
import dev.tarn.api.type.Column;
import dev.tarn.formats.parquet.DurationUnits;
import dev.tarn.formats.values.RowSource;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.arrow.flatbuf.DictionaryBatch;
import org.apache.arrow.flatbuf.Endianness;
import org.apache.arrow.flatbuf.MessageHeader;
import org.apache.arrow.flatbuf.RecordBatch;
import org.jspecify.annotations.Nullable;

/**
 * Reads the rows of an Arrow IPC file or stream in order, with its dictionaries and one batch in
 * memory. A {@link TarnException} from it holds only a clause.
 */
public final class ArrowRowReader implements RowSource {
  private final FileChannel file;
  private final MemoryBudget memory;
  private final ArrowMessages messages;
  private final List<ArrowField> fields;
  private final List<Column> columns;
  private final Map<Long, ArrowField> encoded = new HashMap<>();
  private final Map<Long, Dictionary> dictionaries = new HashMap<>();
  private Values batch = new Values(0, index -> null);
  private int index;
  private boolean ended;

  private ArrowRowReader(FileChannel file, long maxBytes) throws IOException {
    this.file = file;
    memory = new MemoryBudget(maxBytes);
    messages = new ArrowMessages(file, memory);
    if (messages.schema().endianness() != Endianness.Little) {
      throw new UnsupportedException("its numbers are big-endian; convert it to Parquet");
    }
    fields = ArrowField.of(messages.schema());
    if (fields.isEmpty()) {
      throw new InvalidArgumentException("it has no columns");
    }
    columns =
        fields.stream().map(field -> DurationUnits.noted(field.column(), field.stored())).toList();
    fields.stream()
        .flatMap(ArrowField::flattened)
        .filter(field -> field.stored().dictionary() != null)
        .forEach(field -> encoded.put(field.stored().dictionary().id(), field));
  }

  /** Opens a file, which is refused when it comes to need more than {@code maxBytes} of memory. */
  public static ArrowRowReader open(Path path, long maxBytes) throws IOException {
    FileChannel file = FileChannel.open(path);
    try {
      return new ArrowRowReader(file, maxBytes);
    } catch (IOException e) {
      file.close();
      throw e;
    } catch (RuntimeException e) {
      file.close();
      throw explained(e);
    }
  }

  public List<Column> columns() {
    return columns;
  }

  /** Whether the rows have ended without the mark that a stream's writer leaves when it closes. */
  public boolean lacksEnd() {
    return messages.lacksEnd();
  }

  @Override
  public @Nullable Row read() throws IOException {
    try {
      while (index == batch.length()) {
        if (ended) {
          return null;
        }
        advance();
      }
      long held = memory.used();
      Row row = (Row) batch.get(index++);
      memory.resetTo(held);
      return row;
    } catch (RuntimeException e) {
      throw explained(e);
    }
  }

  private void advance() throws IOException {
    batch = new Values(0, unused -> null);
    index = 0;
    long held = dictionaries.values().stream().mapToLong(Dictionary::bytes).sum();
    memory.resetTo(held);
    ArrowMessages.Located next = messages.next();
    if (next == null) {
      ended = true;
    } else if (next.message().headerType() == MessageHeader.RecordBatch) {
      RecordBatch rows = (RecordBatch) next.message().header(new RecordBatch());
      batch = new Values(Math.toIntExact(rows.length()), layouts(next, rows).rows(fields));
    } else if (next.message().headerType() == MessageHeader.DictionaryBatch) {
      DictionaryBatch part = (DictionaryBatch) next.message().header(new DictionaryBatch());
      Values values =
          layouts(next, part.data()).plainValues(requireNonNull(encoded.get(part.id())));
      if (!part.isDelta()) {
        dictionaries.remove(part.id());
      }
      dictionaries
          .computeIfAbsent(part.id(), id -> new Dictionary())
          .add(values, memory.used() - held);
    } else {
      throw new InvalidArgumentException("it has a message that is neither rows nor a dictionary");
    }
  }

  private Layouts layouts(ArrowMessages.Located message, RecordBatch rows) {
    return new Layouts(
        new BatchBuffers(messages, message.body(), rows, memory), dictionaries, memory);
  }

  /** Every offset and length is checked by the buffer or the list that it points into. */
  private static TarnException explained(RuntimeException failure) {
    return failure instanceof TarnException known
        ? known
        : new InvalidArgumentException(
            "it is damaged, or uses a feature of Arrow that Tarn does not know", failure);
  }

  @Override
  public void close() throws IOException {
    file.close();
  }
}
