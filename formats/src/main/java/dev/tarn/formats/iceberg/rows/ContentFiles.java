package dev.tarn.formats.iceberg.rows;

import dev.tarn.api.error.StorageException;
import dev.tarn.api.error.TarnException;
import dev.tarn.api.error.UnsupportedException;
import dev.tarn.api.rows.Row;
import dev.tarn.api.type.Column;
import dev.tarn.formats.iceberg.TypeReader;
import dev.tarn.formats.parquet.FieldMatch;
import dev.tarn.formats.parquet.ParquetFile;
import dev.tarn.formats.parquet.ParquetRowReader;
import dev.tarn.formats.table.Failures;
import dev.tarn.formats.values.RowSource;
import dev.tarn.storage.Location;
import dev.tarn.storage.Storage;
import java.io.IOException;
import java.util.Iterator;
import org.apache.iceberg.ContentFile;
import org.apache.iceberg.FileContent;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.Schema;
import org.apache.iceberg.StructLike;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.avro.Avro;
import org.apache.iceberg.data.avro.PlannedDataReader;
import org.apache.iceberg.io.CloseableIterable;
import org.apache.iceberg.io.FileIO;
import org.apache.iceberg.io.InputFile;
import org.apache.iceberg.mapping.NameMapping;
import org.apache.iceberg.mapping.NameMappingParser;
import org.apache.iceberg.parquet.ParquetSchemaUtil;
import org.apache.iceberg.types.Types;
import org.apache.parquet.schema.MessageType;
import org.jspecify.annotations.Nullable;

/** Opens a table's data and delete files as rows. */
final class ContentFiles {
  private final FileIO io;
  private final Storage storage;
  private final Schema schema;
  private final @Nullable NameMapping mapping;
  private final FieldMatch match =
      new FieldMatch(FieldMatch.By.ID, this::identify, this::missing, false);

  /** {@code schema} is the one that is read, whose defaults count. */
  ContentFiles(Table table, Storage storage, Schema schema) {
    String json = table.properties().get(TableProperties.DEFAULT_NAME_MAPPING);
    this.io = table.io();
    this.storage = storage;
    this.schema = schema;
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

  FieldMatch match() {
    return match;
  }

  InputFile input(ContentFile<?> file) {
    return io.newInputFile(file.location());
  }

  RowSource open(ContentFile<?> file, Types.StructType fields) throws IOException {
    if (file.format() != FileFormat.AVRO) {
      return ParquetRowReader.open(
          new ParquetFile(storage, Location.parseLiteral(file.location())),
          TypeReader.columns(fields),
          match);
    }
    CloseableIterable<StructLike> opened =
        Avro.read(input(file))
            .project(fields.asSchema())
            .withNameMapping(mapping)
            // The reader of internal values takes a FIXED for bytes that come with their length.
            .createResolvingReader(PlannedDataReader::create)
            .build();
    Iterator<StructLike> records = opened.iterator();
    return new RowSource() {
      @Override
      public @Nullable Row read() {
        return records.hasNext() ? IcebergValues.row(fields, records.next()) : null;
      }

      @Override
      public void close() throws IOException {
        opened.close();
      }
    };
  }

  TarnException unreadable(ContentFile<?> file, Exception cause) {
    String kind = file.content() == FileContent.DATA ? "data file " : "delete file ";
    return Failures.unreadable(kind + file.location(), !input(file).exists(), cause);
  }

  private MessageType identify(MessageType stored) {
    MessageType identified =
        ParquetSchemaUtil.hasIds(stored) || mapping == null
            ? stored
            : ParquetSchemaUtil.applyNameMapping(stored, mapping);
    if (!ParquetSchemaUtil.hasIds(identified)) {
      throw new UnsupportedException(
          "one of its files has no field ids; give its columns' names in the property "
              + TableProperties.DEFAULT_NAME_MAPPING);
    }
    return identified;
  }

  private @Nullable Object missing(Column column) {
    Types.NestedField field = schema.findField(column.id());
    Object value =
        field == null ? null : IcebergValues.external(field.type(), field.initialDefault());
    if (value == null && !column.nullable()) {
      throw new StorageException("it lacks the required field " + column.quotedName());
    }
    return value;
  }
}
