package dev.tarn.formats.iceberg;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.tarn.api.error.UnsupportedException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.avro.generic.GenericRecord;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.MetadataColumns;
import org.apache.iceberg.Schema;
import org.apache.iceberg.StructLike;
import org.apache.iceberg.avro.Avro;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.data.avro.PlannedDataReader;
import org.apache.iceberg.data.parquet.GenericParquetWriter;
import org.apache.iceberg.data.parquet.InternalReader;
import org.apache.iceberg.inmemory.InMemoryOutputFile;
import org.apache.iceberg.io.CloseableIterable;
import org.apache.iceberg.io.DeleteSchemaUtil;
import org.apache.iceberg.io.FileAppender;
import org.apache.iceberg.io.InputFile;
import org.apache.iceberg.parquet.Parquet;
import org.apache.iceberg.puffin.Blob;
import org.apache.iceberg.puffin.BlobMetadata;
import org.apache.iceberg.puffin.Puffin;
import org.apache.iceberg.puffin.PuffinReader;
import org.apache.iceberg.puffin.PuffinWriter;
import org.apache.iceberg.util.Pair;
import org.jspecify.annotations.Nullable;

/**
 * Writes a moved table's position deletes and deletion vectors anew. They name their data files by
 * full paths, and rows that they no longer matched would come back.
 */
final class MovedDeletes {
  private static final String REFERENCED = "referenced_data_file";
  private static final String OFFSET = "content_offset";
  private static final String BLOB_REFERENCE = "referenced-data-file";
  private static final Schema POSITIONS = DeleteSchemaUtil.pathPosSchema();

  private final MovedFiles files;
  private final Map<String, Replacement> done = new HashMap<>();

  /**
   * A file that was written anew.
   *
   * @param dataFile the only one that it deletes from, or null
   * @param blobs its deletion vectors, by the offsets that they had
   */
  private record Replacement(
      MovedFiles.Written file, @Nullable String dataFile, Map<Long, BlobMetadata> blobs) {}

  MovedDeletes(MovedFiles files) {
    this.files = files;
  }

  /** Replaces the file that a manifest's entry describes, and changes the entry to match. */
  void follow(GenericRecord entry) throws IOException {
    String former = entry.get("file_path").toString();
    FileFormat format = FileFormat.fromString(entry.get("file_format").toString());
    if (entry.hasField(REFERENCED) && entry.get(REFERENCED) != null) {
      entry.put(REFERENCED, files.now(entry.get(REFERENCED).toString()));
    }
    InputFile input = files.open(former).orElse(null);
    if (input == null) {
      entry.put("file_path", files.now(former));
      return;
    }
    Replacement replacement = done.get(former);
    if (replacement == null) {
      replacement =
          format == FileFormat.PUFFIN ? vectors(former, input) : positions(former, input, format);
      done.put(former, replacement);
    }
    entry.put("file_path", replacement.file().path());
    entry.put("file_size_in_bytes", replacement.file().size());
    entry.put("split_offsets", null);
    if (format == FileFormat.PUFFIN) {
      BlobMetadata blob = requireNonNull(replacement.blobs().get((Long) entry.get(OFFSET)));
      entry.put(OFFSET, blob.offset());
      entry.put("content_size_in_bytes", blob.length());
    } else {
      entry.put("file_format", FileFormat.PARQUET.name());
    }
    Stream.of("lower_bounds", "upper_bounds").forEach(field -> bound(entry.get(field), former));
  }

  /** Readers skip a delete file by the bounds of its paths, so those are exact or absent. */
  private void bound(@Nullable Object bounds, String former) {
    if (!(bounds instanceof List<?> pairs)) {
      return;
    }
    String dataFile = requireNonNull(done.get(former)).dataFile();
    for (Iterator<?> each = pairs.iterator(); each.hasNext(); ) {
      GenericRecord pair = (GenericRecord) each.next();
      if (pair.get("key").equals(MetadataColumns.DELETE_FILE_PATH.fieldId())) {
        if (dataFile == null) {
          each.remove();
        } else {
          pair.put("value", UTF_8.encode(dataFile));
        }
      }
    }
  }

  private Replacement positions(String former, InputFile input, FileFormat format)
      throws IOException {
    String name = files.name(former, "data/", "-deletes.parquet");
    InMemoryOutputFile output = new InMemoryOutputFile(name);
    Map<String, String> dataFiles = new HashMap<>();
    try (CloseableIterable<StructLike> deletes = read(input, format);
        FileAppender<Record> out =
            Parquet.write(output)
                .schema(POSITIONS)
                .createWriterFunc(GenericParquetWriter::create)
                .build()) {
      Record row = org.apache.iceberg.data.GenericRecord.create(POSITIONS);
      for (StructLike delete : deletes) {
        row.set(
            0, dataFiles.computeIfAbsent(delete.get(0, CharSequence.class).toString(), files::now));
        row.set(1, delete.get(1, Long.class));
        out.add(row);
      }
    }
    return new Replacement(
        files.write(former, name, output.toByteArray()),
        dataFiles.size() == 1 ? dataFiles.values().iterator().next() : null,
        Map.of());
  }

  private static CloseableIterable<StructLike> read(InputFile input, FileFormat format) {
    return switch (format) {
      case PARQUET ->
          Parquet.read(input)
              .project(POSITIONS)
              .createReaderFunc(stored -> InternalReader.create(POSITIONS, stored))
              .build();
      case AVRO ->
          Avro.read(input)
              .project(POSITIONS)
              .createResolvingReader(PlannedDataReader::create)
              .build();
      default ->
          throw new UnsupportedException(
              "Tarn cannot read the %s file %s.".formatted(format, input.location()));
    };
  }

  private Replacement vectors(String former, InputFile input) throws IOException {
    String name = files.name(former, "data/", "-deletes.puffin");
    InMemoryOutputFile output = new InMemoryOutputFile(name);
    Map<Long, BlobMetadata> blobs = new HashMap<>();
    try (PuffinReader in = Puffin.read(input).build();
        PuffinWriter out = Puffin.write(output).setAll(in.fileMetadata().properties()).build()) {
      for (Pair<BlobMetadata, ByteBuffer> blob : in.readAll(in.fileMetadata().blobs())) {
        BlobMetadata was = blob.first();
        Map<String, String> properties = new HashMap<>(was.properties());
        properties.computeIfPresent(BLOB_REFERENCE, (key, dataFile) -> files.now(dataFile));
        blobs.put(
            was.offset(),
            out.write(
                new Blob(
                    was.type(),
                    was.inputFields(),
                    was.snapshotId(),
                    was.sequenceNumber(),
                    blob.second(),
                    null,
                    properties)));
      }
    }
    return new Replacement(files.write(former, name, output.toByteArray()), null, blobs);
  }
}
