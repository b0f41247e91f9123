package dev.tarn.formats.hive;

import dev.tarn.api.Page;
import dev.tarn.api.error.InvalidArgumentException;
import dev.tarn.api.error.UnsupportedException;
import dev.tarn.api.table.PartitionFilter;
import dev.tarn.api.table.PartitionInfo;
import dev.tarn.api.table.Partitions;
import dev.tarn.api.type.Column;
import dev.tarn.formats.plain.FolderValues;
import dev.tarn.formats.table.Filter;
import dev.tarn.formats.table.Split;
import dev.tarn.formats.table.TableAccess;
import dev.tarn.formats.table.TableFile;
import dev.tarn.formats.table.TableVersion;
import dev.tarn.storage.Location;
import java.io.IOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The files in a table's folder, or in those of the partitions that the metastore lists. */
record HiveVersion(
    TableAccess access, Partitions catalog, List<Column> stored, List<Column> keys, Folders folders)
    implements TableVersion {
  /** How a folder's files are read. */
  interface Folders {
    /** {@code own} are the properties of the folder's partition. */
    List<Split> splits(Location folder, Map<String, String> own, FolderValues values)
        throws IOException;
  }

  @Override
  public List<Column> columns() {
    return Stream.concat(stored.stream(), keys.stream()).toList();
  }

  @Override
  public List<TableFile> files(Filter filter) throws IOException {
    return splits(filter).stream().flatMap(split -> split.files().stream()).toList();
  }

  @Override
  public List<Split> splits(Filter filter) throws IOException {
    List<Column> columns = columns();
    if (keys.isEmpty()) {
      return in(access.location(), Map.of(), new FolderValues(columns, Map.of()), "its folder");
    }
    List<Split> splits = new ArrayList<>();
    PartitionFilter wanted = PartitionFilters.of(Filter.fitted(filter, columns), keys);
    for (PartitionInfo partition :
        Page.<PartitionInfo>all(page -> catalog.list(access.table().name(), wanted, page))) {
      String name = "its partition " + partition.name();
      Map<String, @Nullable String> texts = new LinkedHashMap<>();
      partition.definition().values().forEach(value -> texts.put(value.column(), value.text()));
      Map<String, String> own = partition.definition().properties();
      String location = own.get("location");
      if (location == null) {
        throw new UnsupportedException(name + " has no location");
      }
      FolderValues values = FolderValues.of(columns, texts, name);
      if (values.mayMatch(filter)) {
        splits.addAll(in(Location.parse(location), own, values, name));
      }
    }
    return splits;
  }

  /** A partition that cannot be listed is no fault of a read that passes over it. */
  @Override
  public OptionalLong fileCount() throws IOException {
    try {
      return TableVersion.super.fileCount();
    } catch (UnsupportedException | InvalidArgumentException e) {
      return OptionalLong.empty();
    }
  }

  /** An object store has no empty folders. A disk that lacks one may not be the metastore's. */
  private List<Split> in(Location folder, Map<String, String> own, FolderValues values, String what)
      throws IOException {
    if (!access.storage().reaches(folder)) {
      throw new UnsupportedException(
          "%s is at %s, and Tarn gives access only to the table's own folder"
              .formatted(what, folder.display()));
    }
    if (access.storage().exists(folder)) {
      return folders.splits(folder, own, values);
    }
    if (folder.isLocal() && (!access.table().managed() || access.isFederated().getAsBoolean())) {
      throw new InvalidArgumentException(
          "%s is at %s, which does not exist on this machine".formatted(what, folder.display()));
    }
    return List.of();
  }
}
