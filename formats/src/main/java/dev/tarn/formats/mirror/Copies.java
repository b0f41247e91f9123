package dev.tarn.formats.mirror;

import dev.tarn.api.error.InvalidArgumentException;
import dev.tarn.api.error.UnsupportedException;
import dev.tarn.api.rows.RowReader;
import dev.tarn.api.type.Column;
import dev.tarn.formats.parquet.ParquetFile;
import dev.tarn.formats.parquet.ParquetRowWriter;
import dev.tarn.formats.rows.Scan;
import dev.tarn.formats.table.Failures;
import dev.tarn.formats.table.FileLayout;
import dev.tarn.formats.values.RowCheck;
import dev.tarn.storage.FileEntry;
import dev.tarn.storage.Location;
import dev.tarn.storage.Storage;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.stream.IntStream;
import org.apache.iceberg.DataFile;
import org.apache.parquet.hadoop.metadata.CompressionCodecName;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Stands in for the data files that Iceberg's readers would misread. A copy has the rows that the
 * source's own reader gets, in the same order, so that deletions by position hold for it too.
 */
final class Copies {
  static final String FOLDER = "copies";

  /** How much of a table may need copies. A load waits for them, and they double its files. */
  static final long MAX_BYTES = 512L << 20;

  private static final Logger LOG = LoggerFactory.getLogger(Copies.class);
  private static final long ROW_GROUP_BYTES = 16L << 20;
  private static final int KEY_LENGTH = 36;

  private final MirrorFolder folder;
  private final List<Location> written = new ArrayList<>();
  private long bytesCopied;

  Copies(MirrorFolder folder) {
    this.folder = folder;
  }

  /** The key of the source's file, if this is a copy of one. */
  static Optional<UUID> keyOf(String mirror, DataFile file) {
    String prefix = mirror + "/" + FOLDER + "/";
    return Optional.of(file.location())
        .filter(path -> path.startsWith(prefix))
        .map(
            path -> UUID.fromString(path.substring(prefix.length(), prefix.length() + KEY_LENGTH)));
  }

  FileEntry write(SourceFile source, MirrorSchema schema) throws IOException {
    Storage storage = folder.storage();
    Location original = source.file().location();
    Location copy =
        folder
            .location()
            .resolve(
                "%s/%s-%s.parquet"
                    .formatted(FOLDER, SnapshotFiles.key(original), UUID.randomUUID()));
    List<Column> columns = schema.columns();
    Scan scan =
        new Scan(
            "copy a file for Iceberg's readers",
            storage,
            schema.source().columns(),
            IntStream.range(0, columns.size()).boxed().toList(),
            List.of(source.allRows().get()));
    RowCheck check = new RowCheck(columns);
    storage.createFolders(copy.parent());
    written.add(copy);
    bytesCopied += source.file().size();
    try (RowReader rows = scan.rows();
        ParquetRowWriter writer =
            new ParquetRowWriter(
                new ParquetFile(storage, copy),
                columns,
                CompressionCodecName.ZSTD,
                FileLayout.USUAL_ZSTD_LEVEL,
                ROW_GROUP_BYTES)) {
      while (rows.hasNext()) {
        writer.write(check.conform(rows.next()));
      }
    } catch (InvalidArgumentException e) {
      throw new UnsupportedException(
          "its file %s has a row that Iceberg cannot hold (%s); read the table in its own format"
              .formatted(original, e.getMessage()),
          e);
    }
    return storage.describe(copy);
  }

  /** The size of the files that it has copied. */
  long bytesCopied() {
    return bytesCopied;
  }

  /** Deletes all that it has written, which no metadata may name. */
  void discard() {
    for (Location copy : written) {
      try {
        folder.storage().delete(copy);
      } catch (IOException | RuntimeException e) {
        LOG.warn("The unused file {} stays for now: {}", copy, Failures.reason(e));
      }
    }
  }
}
