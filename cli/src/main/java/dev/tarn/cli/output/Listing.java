package dev.tarn.cli.output;

import dev.tarn.api.ObjectRef;
import dev.tarn.api.fileset.FileInfo;
import dev.tarn.api.rows.Row;
import dev.tarn.api.rows.RowReader;
import dev.tarn.api.rows.TableRows;
import dev.tarn.api.table.PartitionInfo;
import dev.tarn.api.tag.Tags;
import dev.tarn.api.type.Column;
import dev.tarn.api.type.Type;
import java.time.temporal.ChronoUnit;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What is no object of the catalog, as rows, so that it prints in every format that rows do. */
public final class Listing implements RowReader {
  private final List<Column> columns;
  private final Iterator<Row> rows;

  Listing(Stream<Row> rows, Column... columns) {
    this.columns = List.of(columns);
    this.rows = rows.iterator();
  }

  /** A writer's summary is too long for a line on the screen, so only the other formats have it. */
  public static Listing ofVersions(List<TableRows.Version> versions, OutputFormat format) {
    Column[] columns = {
      Column.of("version", Type.LONG),
      Column.of("timestamp", Type.TIMESTAMP),
      Column.of("user", Type.STRING),
      Column.of("operation", Type.STRING),
      Column.of("rows_added", Type.LONG),
      Column.of("rows_removed", Type.LONG),
      Column.of("current", Type.BOOLEAN),
      Column.of("summary", Type.map(Type.STRING, Type.STRING))
    };
    int shown = format == OutputFormat.TABLE ? columns.length - 1 : columns.length;
    return new Listing(
        versions.stream().map(each -> Row.of(Arrays.copyOf(values(each), shown))),
        Arrays.copyOf(columns, shown));
  }

  private static @Nullable Object[] values(TableRows.Version version) {
    return new @Nullable Object[] {
      version.version(),
      version.at(),
      version.user(),
      version.operation(),
      version.rowsAdded(),
      version.rowsRemoved(),
      version.current(),
      version.summary()
    };
  }

  public static Listing ofFiles(List<FileInfo> files) {
    return new Listing(
        files.stream()
            .map(
                file ->
                    Row.of(
                        file.name(),
                        file.folder() ? "directory" : "file",
                        file.size(),
                        file.modifiedAt().truncatedTo(ChronoUnit.SECONDS))),
        Column.of("name", Type.STRING),
        Column.of("type", Type.STRING),
        Column.of("size", Type.LONG),
        Column.of("modified", Type.TIMESTAMP));
  }

  public static Listing ofPartitions(List<PartitionInfo> partitions) {
    return new Listing(
        partitions.stream()
            .map(each -> Row.of(each.name(), each.definition().properties().get("location"))),
        Column.of("name", Type.STRING),
        Column.of("storage_location", Type.STRING));
  }

  public static Listing ofTags(List<Tags.Applied> tags) {
    return new Listing(
        tags.stream()
            .map(each -> Row.of(each.tag().name().last(), each.inherited(), each.tag().comment())),
        Column.of("name", Type.STRING),
        Column.of("inherited", Type.BOOLEAN),
        Column.of("comment", Type.STRING));
  }

  public static Listing ofObjects(List<ObjectRef> objects) {
    return new Listing(
        objects.stream()
            .map(object -> Row.of(ObjectPrinter.noun(object.kind()), object.name().display())),
        Column.of("kind", Type.STRING),
        Column.of("name", Type.STRING));
  }

  @Override
  public List<Column> columns() {
    return columns;
  }

  @Override
  public boolean hasNext() {
    return rows.hasNext();
  }

  @Override
  public Row next() {
    return rows.next();
  }

  @Override
  public void close() {}
}
