package dev.tarn.formats.hive;

import com.github.luben.zstd.ZstdInputStream;
import dev.tarn.api.error.InvalidArgumentException;
import dev.tarn.api.error.TarnException;
import dev.tarn.api.error.UnsupportedException;
import dev.tarn.api.rows.Row;
import dev.tarn.formats.plain.FolderValues;
import dev.tarn.formats.plain.PlainFile;
import dev.tarn.formats.table.Failures;
import dev.tarn.formats.table.Split;
import dev.tarn.formats.table.TableAccess;
import dev.tarn.formats.values.RowSource;
import dev.tarn.storage.Location;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.nio.charset.Charset;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.zip.GZIPInputStream;
import java.util.zip.InflaterInputStream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.io.compress.BZip2Codec;
import org.apache.hadoop.io.compress.CompressionCodec;
import org.apache.hadoop.io.compress.SnappyCodec;
import org.apache.hadoop.util.ReflectionUtils;
import org.jspecify.annotations.Nullable;

/** Files with a row on each line, which are compressed if their names say so. */
record TextFiles(Map<String, String> options, Line line) implements SerDe {
  /** A server may be the reader, and a file with no line ends must not fill its memory. */
  private static final int LONGEST_LINE = 16 << 20;

  /** Reads one line. */
  interface Line {
    /**
     * Gives the columns at some positions, or null if the line is no row.
     *
     * @throws InvalidArgumentException with a clause that says what is wrong with it
     */
    @Nullable Row read(String text, List<Integer> positions, TextValues values);
  }

  @Override
  public Split split(TableAccess access, PlainFile file, FolderValues values) {
    Location location = file.path().location();
    return new Split.Decoded(
        List.of(values.file(location, file.size())),
        values.around(positions -> new Rows(this, access, location, positions)));
  }

  static Charset charset(Map<String, String> options) {
    String name = options.getOrDefault("serialization.encoding", "UTF-8");
    try {
      return Charset.forName(name);
    } catch (IllegalArgumentException e) {
      throw new UnsupportedException("its encoding, %s, is unknown".formatted(name), e);
    }
  }

  private int count(String option) {
    String text = options.getOrDefault(option, "0").strip();
    if (!text.matches("\\d{1,4}")) {
      throw new InvalidArgumentException(
          "its property %s is '%s', not a count of lines".formatted(option, text));
    }
    return Integer.parseInt(text);
  }

  private static InputStream unpack(Location file, InputStream bytes) throws IOException {
    String name = file.display();
    return switch (name.substring(name.lastIndexOf('.') + 1)) {
      case "gz" -> new GZIPInputStream(bytes, 64 << 10);
      case "deflate" -> new InflaterInputStream(bytes);
      case "zst" -> new ZstdInputStream(bytes);
      case "bz2" -> hadoop(BZip2Codec.class, bytes);
      case "snappy" -> hadoop(SnappyCodec.class, bytes);
      case "lz4", "lzo", "lzo_deflate" ->
          throw new UnsupportedException(
              "its file %s is compressed in a way that Tarn cannot read; use an engine such as Spark"
                  .formatted(name));
      default -> bytes;
    };
  }

  private static InputStream hadoop(Class<? extends CompressionCodec> codec, InputStream bytes)
      throws IOException {
    return ReflectionUtils.newInstance(codec, new Configuration(false)).createInputStream(bytes);
  }

  private static final class Rows implements RowSource {
    private final Line line;
    private final TableAccess access;
    private final Location file;
    private final List<Integer> positions;
    private final int header;
    private final int footer;
    private final java.io.Reader text;
    private final TextValues values = new TextValues();
    private final Deque<String> ahead = new ArrayDeque<>();
    private final char[] buffer = new char[16 << 10];
    private int start;
    private int end;
    private boolean afterReturn;
    private long number;

    Rows(TextFiles format, TableAccess access, Location file, List<Integer> positions)
        throws IOException {
      this.line = format.line();
      this.access = access;
      this.file = file;
      this.positions = positions;
      this.header = format.count("skip.header.line.count");
      this.footer = format.count("skip.footer.line.count");
      Charset charset = charset(format.options());
      InputStream bytes = access.storage().open(file);
      try {
        this.text = new InputStreamReader(unpack(file, bytes), charset);
      } catch (IOException | RuntimeException e) {
        bytes.close();
        throw unreadable(e);
      }
    }

    @Override
    public @Nullable Row read() {
      try {
        for (String next = readLine(); next != null; next = readLine()) {
          ahead.add(next);
          if (ahead.size() > footer) {
            String current = ahead.remove();
            current =
                ++number == 1 && current.startsWith("\uFEFF") ? current.substring(1) : current;
            Row row = number > header ? line.read(current, positions, values) : null;
            if (row != null) {
              return row;
            }
          }
        }
        return null;
      } catch (InvalidArgumentException e) {
        throw new InvalidArgumentException(
            "line %s of %s %s".formatted(number, file.display(), e.getMessage()), e);
      } catch (IOException e) {
        throw unreadable(e);
      }
    }

    @Override
    public void close() throws IOException {
      text.close();
      values.remark(file).ifPresent(access.remarks());
    }

    private @Nullable String readLine() throws IOException {
      StringBuilder found = new StringBuilder();
      while (true) {
        if (start == end) {
          start = 0;
          end = Math.max(0, text.read(buffer));
          if (end == 0) {
            return found.isEmpty() ? null : found.toString();
          }
        }
        char next = buffer[start++];
        boolean secondHalf = afterReturn && next == '\n';
        afterReturn = next == '\r';
        if (next != '\n' && next != '\r') {
          found.append(next);
        } else if (!secondHalf) {
          return found.toString();
        }
        if (found.length() > LONGEST_LINE) {
          throw new IOException("a line has more than %s characters".formatted(LONGEST_LINE));
        }
      }
    }

    private TarnException unreadable(Exception cause) {
      return Failures.unreadable("file " + file.display(), false, cause);
    }
  }
}
