package dev.tarn.formats.statistics;

import dev.tarn.api.maintenance.ColumnStatistics;
import dev.tarn.api.maintenance.TableStatistics;
import dev.tarn.api.type.Column;
import dev.tarn.api.type.Type;
import dev.tarn.json.Json;
import dev.tarn.json.ModelJson;
import dev.tarn.json.RowValues;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** An analysis as JSON, for a format that has no place of its own for all of it. */
public record SavedStatistics(
    long version, Instant analyzedAt, @Nullable Long rows, List<Saved> columns) {
  /**
   * One column's.
   *
   * @param id what the format knows the column by, which a rename does not change
   * @param min the JSON of the value
   */
  public record Saved(
      String id,
      String type,
      @Nullable Long nulls,
      @Nullable Long distinct,
      @Nullable String min,
      @Nullable String max,
      @Nullable Long averageLength,
      @Nullable Long maxLength) {
    private Saved withoutBounds() {
      return new Saved(id, type, nulls, distinct, null, null, averageLength, maxLength);
    }

    private ColumnStatistics describe(Column column) {
      return new ColumnStatistics(
          column.name(),
          column.type(),
          nulls,
          distinct,
          min == null ? null : RowValues.fromText(min, column.type()),
          max == null ? null : RowValues.fromText(max, column.type()),
          averageLength,
          maxLength);
    }
  }

  /** {@code ids} gives a column's id for its name. */
  public static SavedStatistics of(TableStatistics table, UnaryOperator<String> ids) {
    List<Saved> columns =
        table.columns().stream()
            .map(
                column ->
                    new Saved(
                        ids.apply(column.name()),
                        column.type().toString(),
                        column.nulls(),
                        column.distinct(),
                        json(column.min(), column.type()),
                        json(column.max(), column.type()),
                        column.averageLength(),
                        column.maxLength()))
            .toList();
    return new SavedStatistics(table.version(), table.analyzedAt(), table.rows(), columns);
  }

  private static @Nullable String json(@Nullable Object value, Type type) {
    return value == null ? null : RowValues.text(value, type);
  }

  public static SavedStatistics parse(byte[] json) {
    return ModelJson.read(Json.parse(json, "Its statistics file"), SavedStatistics.class);
  }

  public byte[] toBytes() {
    return Json.bytes(ModelJson.write(this));
  }

  public SavedStatistics withoutBounds() {
    return new SavedStatistics(
        version, analyzedAt, rows, columns.stream().map(Saved::withoutBounds).toList());
  }

  /** What these say of the columns that a table has at its latest version. */
  public TableStatistics describe(long latest, List<Column> present, UnaryOperator<String> ids) {
    Map<String, Saved> byId = new HashMap<>();
    columns.forEach(column -> byId.put(column.id(), column));
    List<ColumnStatistics> described = new ArrayList<>();
    for (Column column : present) {
      Saved saved = byId.get(ids.apply(column.name()));
      if (saved != null && saved.type().equals(column.type().toString())) {
        described.add(saved.describe(column));
      }
    }
    return new TableStatistics(version, analyzedAt, version != latest, rows, described);
  }
}
