package dev.tarn.formats.paimon;

import dev.tarn.api.error.ConflictException;
import dev.tarn.api.error.InvalidArgumentException;
import dev.tarn.api.rows.Row;
import dev.tarn.api.type.Column;
import dev.tarn.formats.table.CommitLabel;
import dev.tarn.formats.table.FileSink;
import dev.tarn.formats.table.Removal;
import dev.tarn.formats.table.RowSink;
import dev.tarn.formats.table.TableWrite;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.function.Function;
import java.util.function.Supplier;
import org.apache.paimon.compression.CompressOptions;
import org.apache.paimon.data.InternalRow;
import org.apache.paimon.data.serializer.InternalRowSerializer;
import org.apache.paimon.disk.IOManager;
import org.apache.paimon.disk.RowBuffer;
import org.apache.paimon.memory.HeapMemorySegmentPool;
import org.apache.paimon.options.MemorySize;
import org.apache.paimon.schema.TableSchema;
import org.apache.paimon.utils.IOUtils;
import org.jspecify.annotations.Nullable;

/**
 * Rows on their way into one snapshot. In a table with a primary key, a row replaces the one that
 * has its key, even one that another writer commits meanwhile.
 */
final class PaimonWrite implements TableWrite {
  /** Of several writers at once, one gets through in each round. */
  private static final int MAX_ATTEMPTS = 32;

  private static final int COPY_MEMORY = 8 << 20;
  private static final int COPY_PAGE = 64 << 10;

  private final List<Column> columns;
  private final Function<Row, InternalRow> encoder;
  private final IOManager spills;
  private final Supplier<WriteAttempt> attempts;

  /** The rows of an upsert, in case they must be written again. */
  private final @Nullable RowBuffer copy;

  private final @Nullable AddedFiles files;
  private WriteAttempt attempt;
  private boolean mayHaveLanded;

  /** A null {@code catalog} commits straight to the folder. */
  PaimonWrite(
      TableFolder folder, List<Column> loaded, Removal removal, @Nullable CatalogCommit catalog) {
    TableSchema schema = folder.schema();
    if (!PaimonSchemas.describe(schema.toSchema(), folder.location()).columns().equals(loaded)) {
      throw WriteAttempt.columnsChanged();
    }
    folder.requireExclusiveWrites();
    BinaryPartitions.requireReadable(schema.toSchema());
    this.columns = loaded;
    this.encoder = PaimonValues.encoder(schema.logicalRowType());
    this.spills = SplitRows.spills();
    this.attempts = () -> new WriteAttempt(folder, schema, removal, spills, catalog);
    this.attempt = attempts.get();
    this.files = AddedFiles.of(folder, attempt.table(), loaded).orElse(null);
    this.copy =
        !removal.equals(Removal.NOTHING) || schema.primaryKeys().isEmpty()
            ? null
            : RowBuffer.getBuffer(
                spills,
                new HeapMemorySegmentPool(COPY_MEMORY, COPY_PAGE),
                new InternalRowSerializer(schema.logicalRowType()),
                true,
                MemorySize.MAX_VALUE,
                CompressOptions.defaultOptions());
  }

  @Override
  public List<Column> columns() {
    return columns;
  }

  @Override
  public Optional<FileSink> files() {
    return Optional.ofNullable(files);
  }

  @Override
  public Optional<RowSink> rows() {
    return Optional.of(this::add);
  }

  @Override
  public boolean mayHaveLanded() {
    return mayHaveLanded;
  }

  @Override
  public boolean bypassedCatalog() {
    return attempt.bypassedCatalog();
  }

  private void add(Row row) throws IOException {
    InternalRow encoded = encoder.apply(row);
    if (copy != null) {
      copy.put(encoded);
    }
    attempt.add(encoded);
  }

  @Override
  public long commit(CommitLabel label) throws IOException {
    mayHaveLanded = true;
    try {
      return commitAttempts(label);
    } catch (ConflictException | InvalidArgumentException refused) {
      mayHaveLanded = false;
      throw refused;
    }
  }

  private long commitAttempts(CommitLabel label) throws IOException {
    OptionalLong version = attempt.commit(label, files == null ? List.of() : files.messages());
    for (int made = 1; version.isEmpty() && copy != null && made < MAX_ATTEMPTS; made++) {
      attempt.close();
      attempt = attempts.get();
      try (RowBuffer.RowBufferIterator rows = copy.newIterator()) {
        while (rows.advanceNext()) {
          attempt.add(rows.getRow());
        }
      }
      version = attempt.commit(label, List.of());
    }
    return version.orElseThrow(
        () ->
            new ConflictException("other writers changed the same files or keys first. Try again"));
  }

  @Override
  public void close() {
    attempt.close();
    if (copy != null) {
      copy.reset();
    }
    IOUtils.closeQuietly(spills);
  }
}
