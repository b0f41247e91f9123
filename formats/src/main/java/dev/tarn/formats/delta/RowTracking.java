package dev.tarn.formats.delta;

import dev.tarn.api.error.UnsupportedException;
import dev.tarn.api.type.Column;
import dev.tarn.formats.delta.kernel.LiveFile;
import dev.tarn.formats.parquet.FieldMatch;
import dev.tarn.formats.table.RowIds;
import dev.tarn.formats.table.Split;
import io.delta.kernel.Snapshot;
import java.util.List;
import java.util.stream.Stream;
import org.apache.parquet.schema.MessageType;

/**
 * The hidden columns in which rows that move to another file keep their ids and commit versions.
 *
 * @param columns empty if the table does not track its rows
 */
record RowTracking(List<Column> columns) {
  /** The tag by which a commit promises that no row has lost its id. */
  static final String PRESERVED = "delta.rowTracking.preserved";

  static RowTracking of(Snapshot snapshot, WritePlan plan) {
    if (!WriteRules.Tracking.of(snapshot).rowIds()) {
      return new RowTracking(List.of());
    }
    boolean hasFieldIds = plan.physical().get(0).id() != Column.NO_ID;
    return new RowTracking(
        RowIds.columns(name(snapshot, "RowId"), name(snapshot, "RowCommitVersion")).stream()
            .map(column -> hasFieldIds ? column : column.withId(Column.NO_ID))
            .toList());
  }

  private static String name(Snapshot snapshot, String column) {
    String property = "delta.rowTracking.materialized%sColumnName".formatted(column);
    String name = snapshot.getTableProperties().get(property);
    if (name == null) {
      throw new UnsupportedException(
          "it has row tracking but not the property %s, so its rows cannot keep their ids"
              .formatted(property));
    }
    return name;
  }

  /** The same rows, with these columns too. */
  Split withIds(Split.Parquet split, LiveFile file) {
    if (columns.isEmpty()) {
      return split;
    }
    FieldMatch match = split.match();
    return new Split.Parquet(
        split.file(),
        Stream.concat(split.stored().stream(), columns.stream()).toList(),
        new FieldMatch(match.by(), this::identify, match.missing(), match.keepsEveryDigit()),
        split.constants(),
        file.rowIds());
  }

  /** Spark gives these columns no field ids, even where all others are found by theirs. */
  private MessageType identify(MessageType stored) {
    if (stored.getFields().stream().allMatch(field -> field.getId() == null)) {
      return stored;
    }
    return new MessageType(
        stored.getName(),
        stored.getFields().stream()
            .map(
                field ->
                    columns.stream()
                        .filter(column -> column.name().equals(field.getName()))
                        .findFirst()
                        .map(column -> field.withId(column.id()))
                        .orElse(field))
            .map(org.apache.parquet.schema.Type.class::cast)
            .toList());
  }
}
