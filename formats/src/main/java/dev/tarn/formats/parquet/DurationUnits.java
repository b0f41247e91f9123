package dev.tarn.formats.parquet;

import dev.tarn.api.error.InvalidArgumentException;
import dev.tarn.api.type.Column;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Base64;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.arrow.flatbuf.Duration;
import org.apache.arrow.flatbuf.Field;
import org.apache.arrow.flatbuf.Message;
import org.apache.arrow.flatbuf.Schema;
import org.apache.arrow.flatbuf.TimeUnit;
import org.apache.arrow.flatbuf.Type;
import org.apache.parquet.hadoop.metadata.FileMetaData;

/**
 * Keeps durations of different units out of one column. Arrow stores a duration as a plain integer,
 * and no table format has a type for it, so the unit goes into the column's comment.
 */
public final class DurationUnits {
  private static final String NOTE = "Duration in ";
  private static final Pattern NOTED =
      Pattern.compile(NOTE + "(?:(?:milli|micro|nano)?seconds(?:, )?)+");
  private static final int CONTINUATION = -1;

  /** By the column's name in lower case. */
  private final Map<String, String> notes = new HashMap<>();

  /** For the files that are to fill these columns. */
  public DurationUnits(List<Column> columns) {
    require(columns, "the table");
  }

  /** Refuses a file whose units are not those of the columns, or of the files before it. */
  public void require(List<Column> fields, String file) {
    for (Column field : fields) {
      String note = field.comment();
      if (note != null && NOTED.matcher(note).matches()) {
        String known = notes.computeIfAbsent(field.name().toLowerCase(Locale.ROOT), name -> note);
        if (!known.equals(note)) {
          throw new InvalidArgumentException(
              "The column %s holds durations in %s, but %s has them in %s. Write that file in the column's unit."
                  .formatted(
                      field.quotedName(),
                      known.substring(NOTE.length()),
                      file,
                      note.substring(NOTE.length())));
        }
      }
    }
  }

  /** A file's columns, with a comment on each that has durations at any depth. */
  static List<Column> noted(List<Column> columns, FileMetaData file) {
    String encoded = file.getKeyValueMetaData().get("ARROW:schema");
    Map<String, Field> fields = encoded == null ? Map.of() : fields(encoded);
    return columns.stream()
        .map(
            column -> {
              Field field = fields.get(column.name());
              return field == null ? column : noted(column, field);
            })
        .toList();
  }

  /** The column of one of Arrow's fields, with a comment if it has durations at any depth. */
  public static Column noted(Column column, Field field) {
    String units = units(field).collect(Collectors.joining(", "));
    return units.isEmpty() ? column : column.withComment(NOTE + units);
  }

  private static Map<String, Field> fields(String encoded) {
    Map<String, Field> fields = new HashMap<>();
    ByteBuffer bytes = ByteBuffer.wrap(Base64.getMimeDecoder().decode(encoded));
    // The message follows its length, which in all but the oldest files follows a mark.
    if (bytes.order(ByteOrder.LITTLE_ENDIAN).getInt() == CONTINUATION) {
      bytes.getInt();
    }
    Schema schema = (Schema) Message.getRootAsMessage(bytes).header(new Schema());
    for (int i = 0; i < schema.fieldsLength(); i++) {
      fields.put(schema.fields(i).name(), schema.fields(i));
    }
    return fields;
  }

  private static Stream<String> units(Field field) {
    return field.typeType() == Type.Duration
        ? Stream.of(
            TimeUnit.name(((Duration) field.type(new Duration())).unit()).toLowerCase(Locale.ROOT)
                + "s")
        : IntStream.range(0, field.childrenLength()).boxed().flatMap(i -> units(field.children(i)));
  }
}
