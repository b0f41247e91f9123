package dev.tarn.formats.table;

import dev.tarn.api.error.InvalidArgumentException;
import dev.tarn.api.rows.Row;
import dev.tarn.storage.FileEntry;
import dev.tarn.storage.Location;
import java.util.Comparator;
import java.util.Optional;
import org.apache.parquet.hadoop.metadata.ParquetMetadata;

/** Takes the Parquet files of a commit, each with the rows of one partition. */
public interface FileSink {
  FileLayout layout();

  /**
   * A row's partition, in whatever form suits the format. It is equal for the rows of one
   * partition.
   *
   * @throws InvalidArgumentException if the format cannot record it
   */
  Row partitionOf(Row row);

  /** How rows compare in the layout's order, if it has one. */
  default Optional<Comparator<Row>> order() {
    return Optional.empty();
  }

  /** Where a file of this name goes. */
  Location locate(Row partition, String name);

  /** Takes a file that is durable at a place that {@link #locate} gave. */
  void add(FileEntry file, Row partition, ParquetMetadata footer);
}
