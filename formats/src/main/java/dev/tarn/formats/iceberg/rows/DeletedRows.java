package dev.tarn.formats.iceberg.rows;

import dev.tarn.api.error.StorageException;
import dev.tarn.api.rows.Row;
import dev.tarn.formats.table.Failures;
import dev.tarn.formats.values.RowSource;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.LongStream;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.FileContent;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.Schema;
import org.apache.iceberg.data.BaseDeleteLoader;
import org.apache.iceberg.deletes.PositionDeleteIndex;
import org.apache.iceberg.types.TypeUtil;
import org.apache.iceberg.types.Types;

/**
 * Tells which rows of a data file are deleted. Iceberg's own filter cannot test a nested field that
 * is not selected, and reads every equality delete anew for each data file.
 */
final class DeletedRows {
  private final ContentFiles files;
  private final List<Schema> schemas = new ArrayList<>();

  /**
   * The keys in the last data file's equality deletes, by location. The next mostly has the same.
   */
  private final Map<String, Set<Row>> keys = new HashMap<>();

  /**
   * A delete still counts after a field that it tests has been dropped, so it takes every schema.
   */
  DeletedRows(ContentFiles files, Schema scanned, Collection<Schema> all) {
    this.files = files;
    schemas.add(scanned);
    all.stream().sorted(Comparator.comparingInt(Schema::schemaId).reversed()).forEach(schemas::add);
  }

  /** What has to be read of a data file to give {@code wanted} and to apply its deletes. */
  Types.StructType withFieldsToTest(Types.StructType wanted, List<DeleteFile> deletes) {
    Types.StructType read = wanted;
    for (List<Integer> ids : byFields(deletes).keySet()) {
      read = union(read, keyOf(ids));
    }
    return read;
  }

  /** Tells the rows, of the fields that were {@code read}, that an equality delete takes out. */
  Predicate<Row> byValue(FileScanTask task, Types.StructType read) {
    keys.keySet()
        .retainAll(task.deletes().stream().map(DeleteFile::location).collect(Collectors.toSet()));
    Predicate<Row> matches = row -> false;
    for (Map.Entry<List<Integer>, List<DeleteFile>> group : byFields(task.deletes()).entrySet()) {
      Types.StructType key = keyOf(group.getKey());
      Set<Row> deleted = new HashSet<>();
      for (DeleteFile file : group.getValue()) {
        deleted.addAll(keys.computeIfAbsent(file.location(), location -> load(file, key)));
      }
      UnaryOperator<Row> keyOfRow = Projection.of(read, key);
      matches = matches.or(row -> deleted.contains(keyOfRow.apply(row)));
    }
    return matches;
  }

  /** In ascending order. */
  long[] positions(FileScanTask task) {
    LongStream.Builder positions = LongStream.builder();
    PositionDeleteIndex index = index(task);
    if (!index.isEmpty()) {
      index.forEach(positions);
    }
    return positions.build().sorted().toArray();
  }

  /** Position delete files, or one deletion vector. */
  private PositionDeleteIndex index(FileScanTask task) {
    List<DeleteFile> deletes =
        task.deletes().stream()
            .filter(file -> file.content() == FileContent.POSITION_DELETES)
            .toList();
    if (deletes.isEmpty()) {
      return PositionDeleteIndex.empty();
    }
    try {
      return new BaseDeleteLoader(files::input)
          .loadPositionDeletes(deletes, task.file().location());
    } catch (RuntimeException e) {
      for (DeleteFile file : deletes) {
        if (deletes.size() == 1 || !files.input(file).exists()) {
          throw files.unreadable(file, e);
        }
      }
      throw Failures.unreadable("delete file for " + task.file().location(), false, e);
    }
  }

  private Set<Row> load(DeleteFile file, Types.StructType key) {
    Set<Row> deleted = new HashSet<>();
    try (RowSource rows = files.open(file, key)) {
      for (Row row = rows.read(); row != null; row = rows.read()) {
        deleted.add(row);
      }
      return deleted;
    } catch (IOException | RuntimeException e) {
      throw files.unreadable(file, e);
    }
  }

  private static Map<List<Integer>, List<DeleteFile>> byFields(List<DeleteFile> deletes) {
    return deletes.stream()
        .filter(file -> file.content() == FileContent.EQUALITY_DELETES)
        .collect(Collectors.groupingBy(DeleteFile::equalityFieldIds));
  }

  private Types.StructType keyOf(List<Integer> ids) {
    Types.StructType key = Types.StructType.of();
    for (int id : ids) {
      Schema schema =
          schemas.stream()
              .filter(candidate -> candidate.findField(id) != null)
              .findFirst()
              .orElseThrow(
                  () ->
                      new StorageException(
                          "a delete file tests field %s, which none of its schemas has"
                              .formatted(id)));
      key = union(key, TypeUtil.select(schema.asStruct(), Set.of(id)));
    }
    return key;
  }

  /** What only {@code more} has is optional, since files from after a field was dropped lack it. */
  private static Types.StructType union(Types.StructType struct, Types.StructType more) {
    List<Types.NestedField> fields = new ArrayList<>(struct.fields());
    for (Types.NestedField field : more.fields()) {
      Types.NestedField known = struct.field(field.fieldId());
      Types.NestedField merged = known == null ? renamed(field).asOptional() : known;
      if (field.type().isStructType()) {
        Types.StructType inner =
            known == null ? Types.StructType.of() : known.type().asStructType();
        merged =
            Types.NestedField.from(merged)
                .ofType(union(inner, field.type().asStructType()))
                .build();
      }
      if (known == null) {
        fields.add(merged);
      } else {
        fields.set(fields.indexOf(known), merged);
      }
    }
    return Types.StructType.of(fields);
  }

  /** Another field may have taken a dropped one's name, and a schema cannot hold a name twice. */
  private static Types.NestedField renamed(Types.NestedField field) {
    return Types.NestedField.from(field).withName("_deleted_by_" + field.fieldId()).build();
  }
}
