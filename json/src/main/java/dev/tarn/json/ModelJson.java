package dev.tarn.json;

import com.fasterxml.jackson.databind.JsonNode;
import dev.tarn.api.error.InvalidArgumentException;
import java.util.List;

/**
 * The API's records as JSON: what the store keeps, and what Tarn's own routes carry.
 *
 * <p>A record is an object with a field for each component that is not null, false or an empty
 * collection. A member of a sealed interface also has its simple name in {@code @type}, less the
 * ending {@code Body} if it has that. A name is an array, an instant is milliseconds since the
 * epoch, a duration is milliseconds, and a scalar type is a string. So renaming a component or a
 * member changes a stored format, while adding one does not.
 *
 * <p>Jackson's record binding is not used, because its introspection would take all the time that a
 * start may gain: a tenth over commit 704b665. With Jackson 2.22 doing the reading alone, the CPU
 * time of {@code table get} was 539 ms, against 499 ms with this class and 492 ms at that commit.
 * The server's start took 1,267 ms against that commit's 1,156 ms. These are medians of 11 to 14
 * runs on Java 17, with class data.
 */
public final class ModelJson {
  private ModelJson() {}

  /** Writes a record, or a list, map or scalar of the kinds that records hold. */
  public static JsonNode write(Object value) {
    return ModelWriter.write(value);
  }

  /**
   * Reads what {@link #write} wrote.
   *
   * @throws InvalidArgumentException if the JSON does not describe a valid {@code type}
   */
  public static <T> T read(JsonNode json, Class<T> type) {
    return type.cast(ModelReader.read(json, type, ""));
  }

  public static <T> List<T> readList(JsonNode json, Class<T> type) {
    return ((List<?>) ModelReader.readList(json, type, "")).stream().map(type::cast).toList();
  }
}
