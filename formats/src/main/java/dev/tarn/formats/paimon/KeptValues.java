package dev.tarn.formats.paimon;

import dev.tarn.api.ColumnChange;
import dev.tarn.api.error.InvalidArgumentException;
import dev.tarn.core.format.StoredValues;
import dev.tarn.core.format.StoredValues.Matching;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import org.apache.paimon.CoreOptions;
import org.apache.paimon.schema.SchemaChange;
import org.apache.paimon.schema.TableSchema;

/**
 * Refuses changes that Paimon allows and that alter stored values. Even the casts that it calls
 * implicit round a decimal and cut a text, so its own option for this is not enough.
 */
final class KeptValues {
  private static final String NO_CASTS = CoreOptions.DISABLE_EXPLICIT_TYPE_CASTING.key();

  private KeptValues() {}

  static void require(TableSchema before, List<SchemaChange> changes, TableSchema after) {
    Matching matching = matching(before.options());
    boolean casts = "false".equalsIgnoreCase(before.options().get(NO_CASTS));
    if (before.fields().equals(after.fields()) || (casts && matching == Matching.BY_ID)) {
      return;
    }
    Optional<String> harm =
        new StoredValues(matching, renamesAndDrops(changes))
            .harm(PaimonMetadata.columns(before.fields()), PaimonMetadata.columns(after.fields()));
    if (harm.isPresent()) {
      throw new InvalidArgumentException(
          "This could change the table's stored values: %s. Add a column and copy the values%s."
              .formatted(
                  harm.get(),
                  matching == Matching.BY_ID
                      ? ", or first set the table's option '%s' to false".formatted(NO_CASTS)
                      : ""));
    }
  }

  /** A format table's files are plain ones, with no ids in them. */
  private static Matching matching(Map<String, String> options) {
    if (States.hasFiles(options)) {
      return Matching.BY_ID;
    }
    return switch (options
        .getOrDefault(CoreOptions.FILE_FORMAT.key(), "parquet")
        .toLowerCase(Locale.ROOT)) {
      case "csv", "text" -> Matching.BY_POSITION;
      case "parquet", "json" -> Matching.BY_NAME;
      default -> Matching.EITHER;
    };
  }

  private static List<ColumnChange> renamesAndDrops(List<SchemaChange> changes) {
    List<ColumnChange> neutral = new ArrayList<>();
    for (SchemaChange change : changes) {
      if (change instanceof SchemaChange.RenameColumn rename) {
        neutral.add(new ColumnChange.RenameColumn(List.of(rename.fieldNames()), rename.newName()));
      } else if (change instanceof SchemaChange.DropColumn drop) {
        neutral.add(new ColumnChange.DropColumn(List.of(drop.fieldNames()), false));
      }
    }
    return neutral;
  }
}
