package dev.tarn.formats.paimon;

import dev.tarn.api.rows.Row;
import dev.tarn.formats.table.FileStatistics;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.apache.paimon.CoreOptions;
import org.apache.paimon.data.InternalRow;
import org.apache.paimon.format.SimpleColStats;
import org.apache.paimon.io.DataFileMeta;
import org.apache.paimon.schema.TableSchema;
import org.apache.paimon.statistics.SimpleColStatsCollector;
import org.apache.paimon.stats.SimpleStats;
import org.apache.paimon.stats.SimpleStatsConverter;
import org.apache.paimon.stats.SimpleStatsEvolution;
import org.apache.paimon.stats.SimpleStatsEvolutions;
import org.apache.paimon.types.DataField;
import org.apache.paimon.utils.Pair;
import org.apache.paimon.utils.StatsCollectorFactories;

/** A data file's statistics, to and from those of its manifest entry. */
final class ManifestStatistics {
  private final TableSchema schema;
  private final Map<Long, List<DataField>> written = new HashMap<>();
  private final TableFolder folder;
  private final SimpleStatsEvolutions evolutions;
  private final Function<InternalRow, Row> decoder;

  ManifestStatistics(TableFolder folder, TableSchema schema) {
    this.schema = schema;
    this.folder = folder;
    // That of a write may be still to be committed.
    written.put(schema.id(), schema.fields());
    this.evolutions = new SimpleStatsEvolutions(this::fields, schema.id());
    this.decoder =
        PaimonValues.decoder(
            schema
                .logicalRowType()
                .notNull()
                .copy(
                    schema.fields().stream()
                        .map(field -> field.newType(field.type().nullable()))
                        .toList()));
  }

  FileStatistics read(DataFileMeta file) {
    SimpleStatsEvolution.Result known =
        evolutions
            .getOrCreate(file.schemaId())
            .evolution(file.valueStats(), file.rowCount(), file.valueStatsCols());
    Row lower = decoder.apply(known.minValues());
    Row upper = decoder.apply(known.maxValues());
    Map<List<String>, FileStatistics.Values> columns = new HashMap<>();
    for (int i = 0; i < lower.size(); i++) {
      if (isRetyped(schema.fields().get(i), file.schemaId())) {
        continue;
      }
      Long nulls = known.nullCounts().isNullAt(i) ? null : known.nullCounts().getLong(i);
      columns.put(
          List.of(schema.fields().get(i).name()),
          new FileStatistics.Values(lower.get(i), upper.get(i), nulls));
    }
    return new FileStatistics(file.rowCount(), columns);
  }

  /** Paimon casts bounds as it does values, though a cast may change their order or give null. */
  private boolean isRetyped(DataField field, long schemaId) {
    return fields(schemaId).stream()
        .anyMatch(old -> old.id() == field.id() && !old.type().equalsIgnoreNullable(field.type()));
  }

  private List<DataField> fields(long schemaId) {
    return written.computeIfAbsent(schemaId, id -> folder.schemas().schema(id).fields());
  }

  /** As much as the table's options ask for: the names of the columns that have any, and theirs. */
  Pair<List<String>, SimpleStats> write(FileStatistics statistics, CoreOptions options) {
    SimpleColStatsCollector.Factory[] modes =
        new StatsCollectorFactories(options).statsCollectors(schema.fieldNames());
    SimpleColStats[] columns = new SimpleColStats[modes.length];
    for (int i = 0; i < modes.length; i++) {
      DataField field = schema.fields().get(i);
      FileStatistics.Values values = statistics.of(field.name());
      // Paimon keeps no bounds for bytes.
      boolean bounded = !(values.lower() instanceof byte[]);
      columns[i] =
          modes[i]
              .create()
              .convert(
                  new SimpleColStats(
                      PaimonValues.encode(field, bounded ? values.lower() : null),
                      PaimonValues.encode(field, bounded ? values.upper() : null),
                      values.nulls()));
    }
    return new SimpleStatsConverter(schema.logicalRowType(), options.statsDenseStore())
        .toBinary(columns);
  }
}
