package dev.tarn.engine;

import dev.tarn.api.type.Column;
import dev.tarn.formats.plain.FolderValues;
import dev.tarn.formats.table.Filter;
import dev.tarn.formats.table.Split;
import dev.tarn.formats.table.TableFile;
import dev.tarn.formats.table.TableVersion;
import java.util.List;

/** The files of a CSV or JSON table, which are passed over by the values of their folders. */
record TextFolder(List<Column> columns, List<Part> parts) implements TableVersion {
  /** Files that share their folders' values. */
  record Part(FolderValues values, List<TableFile> files, Split.Decoder decoder) {}

  @Override
  public List<TableFile> files(Filter filter) {
    return splits(filter).stream().flatMap(split -> split.files().stream()).toList();
  }

  @Override
  public List<Split> splits(Filter filter) {
    Filter fitted = Filter.fitted(filter, columns);
    return parts.stream()
        .filter(part -> part.values().mayMatch(fitted))
        .<Split>map(part -> new Split.Decoded(part.files(), part.values().around(part.decoder())))
        .toList();
  }
}
