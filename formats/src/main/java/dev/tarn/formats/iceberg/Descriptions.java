package dev.tarn.formats.iceberg;

import static java.util.Objects.requireNonNull;

import dev.tarn.api.error.InvalidArgumentException;
import dev.tarn.api.table.TableDefinition;
import dev.tarn.core.format.TableState;
import dev.tarn.json.Comments;
import dev.tarn.storage.Location;
import java.util.HashMap;
import java.util.Map;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableProperties;

/** What the catalog stores of a table: its neutral description, and which file is current. */
final class Descriptions {
  /** The key of the mark that is the pointer. It is part of the store's format. */
  private static final String FILE = "metadata-location";

  private static final int MAX_FORMAT_VERSION = 3;

  private Descriptions() {}

  static TableState of(TableMetadata metadata, String file) {
    if (metadata.formatVersion() < 1 || metadata.formatVersion() > MAX_FORMAT_VERSION) {
      throw new InvalidArgumentException(
          "Iceberg's format-version must be from 1 to %s, not %s."
              .formatted(MAX_FORMAT_VERSION, metadata.formatVersion()));
    }
    Map<String, String> properties = new HashMap<>(Comments.without(metadata.properties()));
    properties.put(TableProperties.FORMAT_VERSION, Integer.toString(metadata.formatVersion()));
    return new TableState(
        new TableDefinition(
            IcebergFormat.NAME,
            Location.parseLiteral(metadata.location()).toString(),
            TypeReader.columns(metadata.schema().asStruct()),
            Layouts.of(metadata),
            Comments.in(metadata.properties()),
            properties),
        Map.of(FILE, file));
  }

  /** A table that is only staged may have none. */
  static boolean hasFile(TableState state) {
    return state.marks().containsKey(FILE);
  }

  static String fileOf(TableState state) {
    return requireNonNull(state.marks().get(FILE));
  }
}
