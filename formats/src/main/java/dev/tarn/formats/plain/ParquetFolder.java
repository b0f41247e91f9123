package dev.tarn.formats.plain;

import dev.tarn.api.error.InvalidArgumentException;
import dev.tarn.api.type.Column;
import dev.tarn.formats.table.Filter;
import dev.tarn.formats.table.Split;
import dev.tarn.formats.table.TableFile;
import dev.tarn.formats.table.TableVersion;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Parquet files, each joined with the values of the folders above it. */
final class ParquetFolder implements TableVersion {
  private final Listing listing;
  private final List<Column> columns;

  /** Lists files, and need not enter a folder whose values are not wanted. */
  interface Listing {
    List<PlainFile> files(Predicate<Map<String, @Nullable String>> wanted) throws IOException;
  }

  /** With no columns declared, they are those of the files, which are then all listed at once. */
  ParquetFolder(Listing listing, List<Column> declared) throws IOException {
    List<PlainFile> all = declared.isEmpty() ? listing.files(values -> true) : null;
    this.listing = all == null ? listing : wanted -> all;
    this.columns = all == null ? declared : InferredColumns.of(all);
  }

  @Override
  public List<Column> columns() {
    return columns;
  }

  @Override
  public List<TableFile> files(Filter filter) throws IOException {
    return splits(filter).stream().flatMap(split -> split.files().stream()).toList();
  }

  @Override
  public List<Split> splits(Filter filter) throws IOException {
    Filter fitted = Filter.fitted(filter, columns);
    List<Split> splits = new ArrayList<>();
    for (PlainFile file : listing.files(texts -> mayMatch(texts, fitted))) {
      FolderValues values =
          FolderValues.of(
              columns, file.partitions(), "the folder of " + file.path().location().display());
      if (values.mayMatch(fitted)) {
        splits.add(values.parquet(file));
      }
    }
    return splits;
  }

  /** A folder with a bad value is an error only if it holds a file. */
  private boolean mayMatch(Map<String, @Nullable String> texts, Filter filter) {
    try {
      return FolderValues.of(columns, texts, "a folder").mayMatch(filter);
    } catch (InvalidArgumentException e) {
      return true;
    }
  }
}
