package dev.tarn.formats.iceberg;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.HashMap;
import java.util.Map;
import java.util.zip.Deflater;
import org.apache.avro.file.CodecFactory;
import org.apache.avro.file.DataFileStream;
import org.apache.avro.file.DataFileWriter;
import org.apache.avro.generic.GenericDatumReader;
import org.apache.avro.generic.GenericDatumWriter;
import org.apache.avro.generic.GenericRecord;
import org.apache.iceberg.FileContent;
import org.apache.iceberg.io.InputFile;

/**
 * Writes a moved table's manifest lists and manifests anew. They are copied as plain Avro, so that
 * every field but the paths and sizes stays as its writer had it, in any version of the format.
 */
final class MovedManifests {
  private static final int POSITION_DELETES = FileContent.POSITION_DELETES.id();

  private final MovedFiles files;
  private final MovedDeletes deletes;
  private final Map<String, MovedFiles.Written> manifests = new HashMap<>();

  private interface Edit {
    void apply(GenericRecord record) throws IOException;
  }

  MovedManifests(MovedFiles files) {
    this.files = files;
    this.deletes = new MovedDeletes(files);
  }

  /** Returns the path of a manifest list's replacement. */
  String list(String former) throws IOException {
    return copy(
            former,
            "snap-",
            entry -> {
              MovedFiles.Written manifest = manifest(entry.get("manifest_path").toString());
              entry.put("manifest_path", manifest.path());
              if (manifest.size() >= 0) {
                entry.put("manifest_length", manifest.size());
              }
            })
        .path();
  }

  MovedFiles.Written manifest(String former) throws IOException {
    MovedFiles.Written written = manifests.get(former);
    if (written == null) {
      written = copy(former, "", entry -> follow((GenericRecord) entry.get("data_file")));
      manifests.put(former, written);
    }
    return written;
  }

  private void follow(GenericRecord file) throws IOException {
    if (file.hasField("content") && file.get("content").equals(POSITION_DELETES)) {
      deletes.follow(file);
    } else {
      file.put("file_path", files.now(file.get("file_path").toString()));
    }
  }

  private MovedFiles.Written copy(String former, String prefix, Edit edit) throws IOException {
    InputFile input = files.open(former).orElse(null);
    if (input == null) {
      return new MovedFiles.Written(files.now(former), -1);
    }
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (DataFileStream<GenericRecord> in =
            new DataFileStream<>(input.newStream(), new GenericDatumReader<>());
        DataFileWriter<GenericRecord> out = new DataFileWriter<>(new GenericDatumWriter<>())) {
      in.getMetaKeys().stream()
          .filter(key -> !DataFileWriter.isReservedMeta(key))
          .forEach(key -> out.setMeta(key, in.getMeta(key)));
      out.setCodec(CodecFactory.deflateCodec(Deflater.BEST_SPEED)).create(in.getSchema(), bytes);
      for (GenericRecord record : in) {
        edit.apply(record);
        out.append(record);
      }
    }
    return files.write(
        former, files.name(former, "metadata/" + prefix, ".avro"), bytes.toByteArray());
  }
}
