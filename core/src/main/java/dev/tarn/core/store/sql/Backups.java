package dev.tarn.core.store.sql;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.IntNode;
import com.fasterxml.jackson.databind.node.LongNode;
import dev.tarn.api.error.InvalidArgumentException;
import dev.tarn.api.error.StorageException;
import dev.tarn.api.error.UnsupportedException;
import dev.tarn.core.store.Entry;
import dev.tarn.core.store.LoggedChange;
import dev.tarn.json.Fields;
import dev.tarn.json.Json;
import dev.tarn.json.ModelJson;
import java.io.BufferedReader;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.OutputStream;
import java.util.List;
import java.util.Map;
import java.util.zip.GZIPInputStream;
import java.util.zip.GZIPOutputStream;

/**
 * A store's contents in a form that no database owns: gzipped lines of JSON. The first gives the
 * format, each of the next an object or a change, and the last how many those were.
 */
final class Backups {
  private static final String MARK = "tarn-backup";
  private static final int FORMAT = Migrations.latest();
  private static final int BATCH = 500;
  private static final int BUFFER = 64 << 10;

  private Backups() {}

  /** Writes what a connection sees, and leaves the stream open. */
  static void write(SqlConnection connection, OutputStream target) {
    try {
      GZIPOutputStream out = new GZIPOutputStream(target, BUFFER);
      writeLine(out, MARK, IntNode.valueOf(FORMAT));
      long lines =
          writeAll(
                  out,
                  "object",
                  connection,
                  "SELECT "
                      + Rows.ENTRY
                      + ", serial AS place FROM objects WHERE serial > ? ORDER BY serial",
                  Rows::entry)
              + writeAll(
                  out,
                  "change",
                  connection,
                  "SELECT "
                      + Rows.CHANGE
                      + ", position AS place FROM changes WHERE position > ? ORDER BY position",
                  Rows::change);
      writeLine(out, "end", LongNode.valueOf(lines));
      out.finish();
      out.flush();
    } catch (IOException e) {
      throw new StorageException("Cannot write the backup: " + e.getMessage() + ".", e);
    }
  }

  /** Adds all of a backup to an empty store, and returns the number of its objects. */
  static long read(InputStream source, SqlTransaction store) {
    if (!store.query("SELECT 1 FROM changes LIMIT 1", row -> 1).isEmpty()) {
      throw new InvalidArgumentException(
          "The store is in use already, and a restore overwrites nothing. Restore into a new data folder, or a new database.");
    }
    try (BufferedReader in =
        new BufferedReader(new InputStreamReader(new GZIPInputStream(source, BUFFER), UTF_8))) {
      int format = readLine(in).integer(MARK);
      if (format > FORMAT) {
        throw new UnsupportedException(
            "The backup has format %s, and this Tarn knows formats up to %s. Use a newer Tarn."
                .formatted(format, FORMAT));
      }
      long objects = 0;
      long lines = 0;
      Fields line = readLine(in);
      for (; !line.has("end"); line = readLine(in), lines++) {
        if (line.has("object")) {
          store.insert(ModelJson.read(line.value("object"), Entry.class));
          objects++;
        } else {
          store.restore(ModelJson.read(line.value("change"), LoggedChange.class));
        }
      }
      // Reading to the end has gzip check its sum.
      if (line.longInteger("end") != lines || in.read() >= 0) {
        throw new IOException("it does not hold what its last line says");
      }
      Migrations.rewrite(format, store);
      return objects;
    } catch (IOException | InvalidArgumentException e) {
      String cause = e instanceof EOFException ? "it ends early" : e.getMessage();
      throw new InvalidArgumentException(
          "This is not a whole backup of Tarn's, so nothing was restored: " + cause, e);
    }
  }

  private static long writeAll(
      OutputStream out,
      String field,
      SqlConnection connection,
      String query,
      SqlConnection.RowMapper<Object> mapper)
      throws IOException {
    long count = 0;
    long last = 0;
    List<Map.Entry<Long, Object>> batch;
    do {
      batch =
          connection.query(
              query + " LIMIT " + BATCH,
              row -> Map.entry(row.getLong("place"), mapper.map(row)),
              last);
      for (Map.Entry<Long, Object> row : batch) {
        writeLine(out, field, ModelJson.write(row.getValue()));
        last = row.getKey();
        count++;
      }
    } while (batch.size() == BATCH);
    return count;
  }

  private static void writeLine(OutputStream out, String field, JsonNode value) throws IOException {
    out.write(Json.bytes(Json.object().set(field, value)));
    out.write('\n');
  }

  private static Fields readLine(BufferedReader in) throws IOException {
    String line = in.readLine();
    if (line == null) {
      throw new EOFException("it ends too soon");
    }
    return Fields.of(Json.parse(line.getBytes(UTF_8), "A line"), "line");
  }
}
