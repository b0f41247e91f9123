package dev.tarn.formats.iceberg;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.tarn.api.error.InvalidArgumentException;
import dev.tarn.json.Fields;
import dev.tarn.json.Json;
import dev.tarn.storage.FileErrors;
import dev.tarn.storage.Location;
import dev.tarn.storage.Storage;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.Map;
import java.util.zip.GZIPInputStream;
import java.util.zip.GZIPOutputStream;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.util.LocationUtil;

/** Metadata files of tables and views as text, gzipped or not. */
public final class MetadataText {
  static final String SUFFIX = ".metadata.json";
  private static final int MAX_BYTES = 512 << 20;

  private MetadataText() {}

  /** Where new metadata files go, given the object's location and properties. */
  public static String folder(String location, Map<String, String> properties) {
    String chosen = properties.get(TableProperties.WRITE_METADATA_LOCATION);
    return chosen == null
        ? LocationUtil.stripTrailingSlash(location) + "/metadata"
        : LocationUtil.stripTrailingSlash(chosen);
  }

  public static String read(Storage storage, String file) throws IOException {
    Location location = Location.parseLiteral(file);
    if (!storage.describe(location).isFile()) {
      throw new IOException("it is not a file");
    }
    try (InputStream raw = storage.open(location);
        InputStream in = isGzipped(file) ? new GZIPInputStream(raw) : raw) {
      byte[] bytes = in.readNBytes(MAX_BYTES);
      if (in.read() >= 0) {
        throw new IOException("it has more than " + (MAX_BYTES >> 20) + " MiB");
      }
      return new String(bytes, UTF_8);
    }
  }

  /** Reads a file that a client named. The error shows nothing of what is in it. */
  static String readGiven(Storage storage, String file) {
    try {
      String text = read(storage, file);
      Fields.of(Json.parse(text.getBytes(UTF_8), "The file " + file), file);
      return text;
    } catch (IOException e) {
      throw new InvalidArgumentException(
          "Cannot read the metadata file %s: %s.".formatted(file, FileErrors.describe(e)), e);
    }
  }

  static ObjectNode parse(String text) {
    return (ObjectNode) Fields.of(Json.parse(text.getBytes(UTF_8), "The metadata"), "").node();
  }

  static byte[] encode(String file, String text) throws IOException {
    if (!isGzipped(file)) {
      return text.getBytes(UTF_8);
    }
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (OutputStream out = new GZIPOutputStream(bytes)) {
      out.write(text.getBytes(UTF_8));
    }
    return bytes.toByteArray();
  }

  public static boolean isMetadataFile(String file) {
    return file.endsWith(SUFFIX) || isGzipped(file);
  }

  private static boolean isGzipped(String file) {
    return file.endsWith(".gz" + SUFFIX) || file.endsWith(SUFFIX + ".gz");
  }
}
