package dev.tarn.formats.paimon;

import dev.tarn.api.error.ConflictException;
import dev.tarn.api.error.InvalidArgumentException;
import dev.tarn.api.error.OutcomeUnknownException;
import dev.tarn.api.error.StorageException;
import dev.tarn.api.error.UnsupportedException;
import dev.tarn.api.rows.Row;
import dev.tarn.api.type.Column;
import dev.tarn.formats.table.ChangeSink;
import dev.tarn.formats.table.CommitLabel;
import dev.tarn.formats.table.Failures;
import dev.tarn.formats.table.FileSink;
import dev.tarn.formats.table.Removal;
import dev.tarn.formats.table.RowChange;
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

  private final WriteSchema schemas;
  private final List<Column> columns;
  private final Function<Row, InternalRow> encoder;
  private final IOManager spills;
  private final Supplier<WriteAttempt> attempts;

  /** The rows of an upsert, in case they must be written again. */
  private final @Nullable RowBuffer copy;

  private final @Nullable AddedFiles files;
  private final @Nullable KeyChanges keyChanges;
  private WriteAttempt attempt;
  private boolean mayHaveLanded;

  /** A null {@code catalog} commits straight to the folder. */
  PaimonWrite(
      TableFolder folder, WriteSchema schemas, Removal asked, @Nullable CatalogCommit catalog) {
    TableSchema schema = schemas.after();
    Removal removal = RemovalRules.streamable(folder, schema, asked);
    folder.requireExclusiveWrites();
    BinaryPartitions.requireReadable(schema.toSchema());
    this.schemas = schemas;
    this.columns = schemas.columns();
    this.encoder = PaimonValues.encoder(schema.logicalRowType());
    this.spills = SplitRows.spills();
    this.attempts = () -> new WriteAttempt(folder, schemas, removal, spills, catalog);
    this.attempt = attempts.get();
    this.files = AddedFiles.of(folder, attempt.table(), columns).orElse(null);
    this.keyChanges =
        removal instanceof Removal.Files && !schema.primaryKeys().isEmpty()
            ? new KeyChanges(attempt, spills)
            : null;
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
  public Optional<String> rowIds() {
    return attempt.table().coreOptions().rowTrackingEnabled()
        ? Optional.of("row tracking (row-tracking.enabled)")
        : Optional.empty();
  }

  @Override
  public Optional<ChangeSink> changes() {
    return Optional.ofNullable(keyChanges)
        .map(keyed -> (change, row) -> keyed.add(change, encoder.apply(row)));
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
    if (keyChanges != null) {
      keyChanges.retractUnlessTold();
      keyChanges.add(RowChange.INSERT, encoded);
      return;
    }
    if (copy != null) {
      copy.put(encoded);
    }
    attempt.add(encoded);
  }

  @Override
  public long commit(CommitLabel label) throws IOException {
    if (keyChanges != null) {
      keyChanges.retractUnlessTold();
    }
    mayHaveLanded = true;
    try {
      return commitAttempts(label);
    } catch (OutcomeUnknownException e) {
      throw e;
    } catch (IOException | RuntimeException e) {
      mayHaveLanded =
          !(e instanceof ConflictException
              || e instanceof InvalidArgumentException
              || e instanceof UnsupportedException);
      takeSchemaBack(e);
      throw e;
    }
  }

  private void takeSchemaBack(Exception failure) {
    try {
      if (schemas.takeBack()) {
        return;
      }
    } catch (RuntimeException e) {
      failure.addSuppressed(e);
    }
    String message =
        "it got the new columns and keeps them, but not the rows: " + Failures.reason(failure);
    throw failure instanceof ConflictException
        ? new ConflictException(message, failure)
        : new StorageException(message, failure);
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
