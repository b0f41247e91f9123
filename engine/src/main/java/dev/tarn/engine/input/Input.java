package dev.tarn.engine.input;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.tarn.api.error.InvalidArgumentException;
import dev.tarn.api.error.StorageException;
import java.io.BufferedInputStream;
import java.io.Closeable;
import java.io.EOFException;
import java.io.FileInputStream;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.zip.GZIPInputStream;
import org.jspecify.annotations.Nullable;

/** One file of rows, which can be read any number of times. */
public final class Input {
  private static final int BUFFER_SIZE = 64 * 1024;
  private static final int SAMPLE_SIZE = 256 * 1024;

  /** Keeps a quote that is never closed from taking the rest of a large file into memory. */
  private static final int ROW_MILLIONS = 32;

  /** A row's characters may come apart into half as many values. */
  private static final int SHARED_ROW_MILLIONS = 2;

  private static final Pattern JSON_START =
      Pattern.compile("\\s*(?://.*\\s+)?(?:\\{\\s*[\"}]|\\[\\s*[{\\]])");
  private static final Pattern CODE_FENCE = Pattern.compile("```[a-z]*\\R");

  /** The letters alone could start a header. An E stands for an encrypted footer. */
  private static final Pattern PARQUET_START = Pattern.compile("(?s)PAR[1E].*[\\p{Cntrl}&&\\S]");

  /** A file, or a stream. */
  private static final Pattern ARROW_START = Pattern.compile("ARROW1\0|\377{4}");

  /** How files start that people take for data files, and what to do about each. */
  private static final Map<String, String> FOREIGN =
      Map.of(
          "\320\317\21\340",
              "an old or encrypted Excel workbook. Save it as .xlsx, without a password",
          "(\265/\375", "compressed with Zstandard. Unpack it, or use gzip",
          "\3757zXZ", "compressed with xz. Unpack it, or use gzip",
          "BZh91AY", "compressed with bzip2. Unpack it, or use gzip",
          "FEA1\0\0\0\0", "in version 1 of Feather. Write it in version 2, or as Parquet",
          "Obj\1", "an Avro file. Convert it to Parquet, JSON or CSV",
          "ORC\n", "an ORC file. Convert it to Parquet, JSON or CSV");

  private final String name;
  private final Path file;
  private final InputOptions options;
  private final Map<String, @Nullable RawValue> folderValues;
  private final long size;
  private final long modified;

  /** What {@link PlainCsv#isRegular} has found, which takes a pass over the file. */
  final Map<PlainCsv, Boolean> regularity = new HashMap<>();

  private volatile long bytesRead;
  private volatile @Nullable WorkbookArchive archive;

  Input(
      String name, Path file, InputOptions options, Map<String, @Nullable RawValue> folderValues) {
    this.name = name;
    this.file = file;
    this.options = options;
    this.folderValues = folderValues;
    this.size = file.toFile().length();
    this.modified = file.toFile().lastModified();
  }

  /** What to call the input in a message. */
  public String name() {
    return name;
  }

  public InputOptions options() {
    return options;
  }

  /** The fields that folders such as {@code year=2030} give to every record. */
  public Map<String, @Nullable RawValue> folderValues() {
    return folderValues;
  }

  public long size() {
    return size;
  }

  /** A file that is being written may end within a value, and each pass may see other rows. */
  void requireUnchanged() {
    if (file.toFile().length() != size || file.toFile().lastModified() != modified) {
      throw new InvalidArgumentException(
          "%s changed while it was being loaded. Load it again once nothing writes to it."
              .formatted(name));
    }
  }

  /** How far the current pass has come, out of {@link #size}. */
  public long bytesRead() {
    return bytesRead;
  }

  /**
   * Starts a pass.
   *
   * @param expected the names that the fields should have, if known, by which a header is found
   */
  public Records records(List<String> expected) {
    try {
      String start = start();
      boolean parquet = PARQUET_START.matcher(start).lookingAt();
      if (parquet || ARROW_START.matcher(start).lookingAt()) {
        Records records = parquet ? TypedRecords.parquet(this) : TypedRecords.arrow(this);
        // Its reader does not say how far it has come.
        bytesRead = 0;
        return records;
      }
      if (start.startsWith("PK\3\4")) {
        if (isGzipped()) {
          throw new InvalidArgumentException(
              "%s is a gzipped ZIP archive or workbook. Unpack it.".formatted(name));
        }
        Records records = SheetRecords.open(this, expected);
        bytesRead = 0;
        return records;
      }
      FOREIGN.forEach(
          (magic, advice) -> {
            if (start.startsWith(magic)) {
              throw new InvalidArgumentException("%s is %s.".formatted(name, advice));
            }
          });
      return textRecords(expected);
    } catch (FileNotFoundException e) {
      throw new InvalidArgumentException("Cannot read " + e.getMessage() + ".", e);
    } catch (IOException e) {
      throw unreadable(e);
    }
  }

  private Records textRecords(List<String> expected) throws IOException {
    String sample = sample();
    if (sample.lines().limit(1).anyMatch(line -> line.indexOf('\0') >= 0)) {
      throw new InvalidArgumentException(
          "Line 1 of %s: This is not text, or not UTF-8. Name its encoding, as in --encoding UTF-16LE."
              .formatted(name));
    }
    if (CODE_FENCE.matcher(sample).lookingAt()) {
      throw new InvalidArgumentException(
          "%s is in a Markdown code fence. Remove the lines with ```.".formatted(name));
    }
    FileFormat format =
        Optional.ofNullable(options.format)
            .or(() -> FileFormat.ofName(name))
            .orElse(JSON_START.matcher(sample).lookingAt() ? FileFormat.JSON : FileFormat.CSV);
    return switch (format) {
      case JSON, JSONL -> new JsonRecords(this);
      case CSV, TSV -> {
        char usual = format == FileFormat.TSV ? '\t' : ',';
        yield new CsvRecords(this, CsvLayout.of(this, sample, usual, expected));
      }
      case XLSX -> throw isNot("an Excel workbook", sample);
      case ARROW -> throw isNot("an Arrow IPC file", sample);
      case PARQUET -> throw isNot("a Parquet file", sample);
    };
  }

  private InvalidArgumentException isNot(String kind, String sample) {
    return new InvalidArgumentException(
        sample.isEmpty()
            ? "There is nothing in %s.".formatted(name)
            : "%s is not %s. If it is text, give --from_format.".formatted(name, kind));
  }

  private String start() throws IOException {
    try (InputStream bytes = bytes()) {
      return new String(bytes.readNBytes(8), ISO_8859_1);
    }
  }

  /** The first lines. */
  private String sample() throws IOException {
    StringBuilder sample = new StringBuilder();
    char[] chunk = new char[BUFFER_SIZE];
    try (TextReader text = text()) {
      while (sample.length() < SAMPLE_SIZE) {
        int count = text.read(chunk);
        if (count < 0) {
          return sample.toString();
        }
        sample.append(chunk, 0, count);
      }
    } catch (TextReader.BadTextException e) {
      // Whatever else seems wrong with these lines may come of that.
      throw new InvalidArgumentException(
          "Line %s of %s: %s".formatted((sample + ".").lines().count(), name, e.getMessage()), e);
    }
    int end = Math.max(sample.lastIndexOf("\n"), sample.lastIndexOf("\r"));
    return end < 0 ? sample.toString() : sample.substring(0, end + 1);
  }

  TextReader text() throws IOException {
    InputStream bytes = bytes();
    try {
      return new TextReader(
          bytes, options.encoding, options.sharesMemory ? SHARED_ROW_MILLIONS : ROW_MILLIONS);
    } catch (IOException e) {
      bytes.close();
      throw e;
    }
  }

  /** Looked at once, however many passes there are. */
  WorkbookArchive archive() {
    WorkbookArchive known = archive;
    if (known == null) {
      known = WorkbookArchive.of(this);
      archive = known;
    }
    return known;
  }

  public Path file() {
    return file;
  }

  public boolean isGzipped() throws IOException {
    try (InputStream raw = new FileInputStream(file.toFile())) {
      return (raw.read() | raw.read() << Byte.SIZE) == GZIPInputStream.GZIP_MAGIC;
    }
  }

  /** The content, unpacked if it is gzipped. */
  InputStream bytes() throws IOException {
    boolean gzipped = isGzipped();
    InputStream raw = new BufferedInputStream(new CountedFile(), BUFFER_SIZE);
    try {
      return FailureMark.refusedIn(name, gzipped ? new GZIPInputStream(raw, BUFFER_SIZE) : raw);
    } catch (IOException e) {
      raw.close();
      throw e;
    }
  }

  StorageException unreadable(IOException cause) {
    String reason = cause instanceof EOFException ? "it is cut short" : cause.getMessage();
    return new StorageException("Cannot read %s: %s.".formatted(name, reason), cause);
  }

  void release(Closeable stream) {
    try {
      stream.close();
    } catch (IOException e) {
      throw unreadable(e);
    }
  }

  private final class CountedFile extends FileInputStream {
    private long position;

    CountedFile() throws FileNotFoundException {
      super(file.toFile());
    }

    @Override
    public int read(byte[] target, int offset, int length) throws IOException {
      int count = super.read(target, offset, length);
      position += Math.max(count, 0);
      bytesRead = position;
      return count;
    }
  }
}
