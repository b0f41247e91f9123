package dev.tarn.formats.parquet;

import dev.tarn.api.rows.Row;
import dev.tarn.api.type.Column;
import dev.tarn.api.type.Type;
import dev.tarn.formats.values.RowSource;
import java.io.IOException;
import java.util.List;
import org.apache.parquet.ParquetReadOptions;
import org.apache.parquet.column.page.PageReadStore;
import org.apache.parquet.hadoop.ParquetFileReader;
import org.apache.parquet.io.ColumnIOFactory;
import org.apache.parquet.io.MessageColumnIO;
import org.apache.parquet.io.RecordReader;
import org.apache.parquet.io.SeekableInputStream;
import org.apache.parquet.io.api.GroupConverter;
import org.apache.parquet.io.api.RecordMaterializer;
import org.apache.parquet.schema.MessageType;
import org.jspecify.annotations.Nullable;

/**
 * Reads a Parquet file's rows in order, with one row group in memory. A column that it stores in a
 * narrower type is widened, and others in it are not read.
 */
public final class ParquetRowReader implements RowSource {
  private final ParquetFileReader file;
  private final MessageColumnIO layout;
  private final Materializer materializer;
  private @Nullable RecordReader<Row> rowGroup;
  private long leftInGroup;

  private ParquetRowReader(ParquetFileReader file, List<Column> columns, FieldMatch match) {
    // Only Iceberg goes by ids alone. Its readers and its bounds take imported values as stored.
    NestedDecoders decoders =
        new NestedDecoders(
            match,
            match.by() == FieldMatch.By.ID
                ? LegacyCalendar.UNUSED
                : LegacyCalendar.of(file.getFileMetaData()));
    MessageType schema =
        decoders.needed(columns, match.identify().apply(file.getFileMetaData().getSchema()));
    if (file.getRowGroups().stream()
        .flatMap(group -> group.getColumns().stream())
        .anyMatch(chunk -> chunk.isEncrypted() && schema.containsPath(chunk.getPath().toArray()))) {
      throw Footers.encrypted();
    }
    file.setRequestedSchema(schema);
    this.file = file;
    this.layout = new ColumnIOFactory(file.getFileMetaData().getCreatedBy()).getColumnIO(schema);
    this.materializer = new Materializer(columns, schema, decoders);
  }

  public static ParquetRowReader open(ParquetFile path, List<Column> columns, FieldMatch match)
      throws IOException {
    ParquetFileReader file = openFile(path);
    try {
      return new ParquetRowReader(
          file, match.keepsEveryDigit() ? withEveryDigit(columns) : columns, match);
    } catch (RuntimeException e) {
      file.close();
      throw e;
    }
  }

  private static List<Column> withEveryDigit(List<Column> columns) {
    return columns.stream().map(column -> column.withType(withEveryDigit(column.type()))).toList();
  }

  private static Type withEveryDigit(Type type) {
    if (type instanceof Type.Struct struct) {
      return new Type.Struct(withEveryDigit(struct.fields()));
    }
    if (type instanceof Type.ArrayOf array) {
      return Type.array(withEveryDigit(array.element()));
    }
    if (type instanceof Type.MapOf map) {
      return Type.map(withEveryDigit(map.key()), withEveryDigit(map.value()));
    }
    return type instanceof Type.Temporal ? new Type.Temporal(type.kind(), 9) : type;
  }

  static ParquetFileReader openFile(ParquetFile path) throws IOException {
    ParquetReadOptions options =
        ParquetReadOptions.builder(ParquetSettings.CONFIGURATION)
            .withCodecFactory(new ReadingCodecs())
            .usePageChecksumVerification(true)
            .build();
    SeekableInputStream in = path.newStream();
    try {
      return ParquetFileReader.open(path, Footers.read(in, path.getLength()), options, in);
    } catch (IOException | RuntimeException e) {
      in.close();
      throw e;
    }
  }

  @Override
  public @Nullable Row read() throws IOException {
    while (rowGroup == null || leftInGroup == 0) {
      rowGroup = null;
      PageReadStore pages = file.readNextRowGroup();
      if (pages == null) {
        return null;
      }
      rowGroup = layout.getRecordReader(pages, materializer);
      leftInGroup = pages.getRowCount();
    }
    leftInGroup--;
    return rowGroup.read();
  }

  @Override
  public void close() throws IOException {
    file.close();
  }

  private static final class Materializer extends RecordMaterializer<Row> {
    private final GroupConverter root;
    private Row current = Row.of();

    Materializer(List<Column> columns, MessageType schema, NestedDecoders decoders) {
      this.root = decoders.struct(columns, schema, row -> current = (Row) row);
    }

    @Override
    public Row getCurrentRecord() {
      return current;
    }

    @Override
    public GroupConverter getRootConverter() {
      return root;
    }
  }
}
