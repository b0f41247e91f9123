package dev.tarn.formats.iceberg.rows;

import dev.tarn.api.error.TarnException;
import dev.tarn.api.error.UnsupportedException;
import dev.tarn.formats.rows.Failures;
import org.apache.iceberg.ContentFile;
import org.apache.iceberg.FileContent;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.Schema;
import org.apache.iceberg.StructLike;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.avro.Avro;
import org.apache.iceberg.data.avro.PlannedDataReader;
import org.apache.iceberg.data.parquet.InternalReader;
import org.apache.iceberg.io.CloseableIterable;
import org.apache.iceberg.io.FileIO;
import org.apache.iceberg.io.InputFile;
import org.apache.iceberg.mapping.NameMapping;
import org.apache.iceberg.mapping.NameMappingParser;
import org.apache.iceberg.parquet.Parquet;
import org.apache.iceberg.parquet.ParquetSchemaUtil;
import org.jspecify.annotations.Nullable;

/** Opens a table's data and delete files, as records for {@link RowsFromRecords}. */
final class RecordFiles {
  private final FileIO io;
  private final @Nullable NameMapping mapping;

  RecordFiles(Table table) {
    String json = table.properties().get(TableProperties.DEFAULT_NAME_MAPPING);
    this.io = table.io();
    this.mapping = json == null ? null : NameMappingParser.fromJson(json);
  }

  /** Refuses a file that {@link #open} could not read. */
  static void requireReadable(ContentFile<?> file) {
    if (file.format() == FileFormat.ORC) {
      throw new UnsupportedException(
          "its file %s is ORC, and Tarn reads Parquet and Avro; rewrite it with an engine such as Spark"
              .formatted(file.location()));
    }
  }

  InputFile input(ContentFile<?> file) {
    return io.newInputFile(file.location());
  }

  CloseableIterable<StructLike> open(ContentFile<?> file, Schema schema) {
    if (file.format() == FileFormat.AVRO) {
      return Avro.read(input(file))
          .project(schema)
          .withNameMapping(mapping)
          // The reader of internal values takes a FIXED for bytes that come with their length.
          .createResolvingReader(PlannedDataReader::create)
          .build();
    }
    return Parquet.read(input(file))
        .project(schema)
        // With no mapping at all, Iceberg would match fields that have no ids by their position.
        .withNameMapping(mapping == null ? NameMapping.empty() : mapping)
        .createReaderFunc(
            stored -> {
              if (!ParquetSchemaUtil.hasIds(stored)) {
                throw new UnsupportedException(
                    "its file %s has no field ids; give its columns' names in the property %s"
                        .formatted(file.location(), TableProperties.DEFAULT_NAME_MAPPING));
              }
              // Iceberg fails on a struct that the mapping does not name, even if it is not wanted.
              return InternalReader.create(schema, ParquetSchemaUtil.pruneColumns(stored, schema));
            })
        .build();
  }

  TarnException unreadable(ContentFile<?> file, Exception cause) {
    String kind = file.content() == FileContent.DATA ? "data file " : "delete file ";
    return Failures.unreadable(kind + file.location(), !input(file).exists(), cause);
  }
}
