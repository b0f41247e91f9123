package dev.tarn.formats.table;

import dev.tarn.api.rows.Row;
import dev.tarn.api.type.Column;
import java.util.List;
import java.util.function.BiFunction;

/**
 * Where a commit records its changed rows, in Parquet files beside those of the table's rows.
 *
 * @param columns those of an entry
 * @param entry what is recorded for a row
 */
public record ChangeFeed(
    List<Column> columns, BiFunction<RowChange, Row, Row> entry, FileSink files) {}
