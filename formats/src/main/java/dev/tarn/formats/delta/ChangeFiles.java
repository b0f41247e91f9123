package dev.tarn.formats.delta;

import dev.tarn.api.error.UnsupportedException;
import dev.tarn.api.rows.Row;
import dev.tarn.api.type.Column;
import dev.tarn.api.type.Type;
import dev.tarn.formats.delta.kernel.LiveFile;
import dev.tarn.formats.table.ChangeFeed;
import dev.tarn.formats.table.CommitLabel;
import dev.tarn.formats.table.RowChange;
import dev.tarn.storage.Location;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The files of a commit's change data feed. Where a commit has none, readers take each row that it
 * removes as deleted and each that it adds as inserted, which is right unless it keeps some.
 */
final class ChangeFiles {
  private final WritePlan plan;
  private final AddedFiles files;

  ChangeFiles(Location table, WritePlan rows) {
    this.plan = rows.with(Column.of("_change_type", Type.STRING));
    this.files = new AddedFiles(table, "_change_data/", plan);
  }

  ChangeFeed feed() {
    return new ChangeFeed(plan.columns(), ChangeFiles::entry, files);
  }

  /** The files, which a commit that keeps rows must have. */
  List<LiveFile> of(CommitLabel commit) {
    if (commit.copiedRows() > 0 && files.files().isEmpty()) {
      throw new UnsupportedException(
          "it has a change data feed, and this write does not say which rows it changes");
    }
    return files.files();
  }

  private static Row entry(RowChange change, Row row) {
    @Nullable Object[] values = new Object[row.size() + 1];
    Arrays.setAll(values, i -> i < row.size() ? row.get(i) : word(change));
    return Row.of(values);
  }

  private static String word(RowChange change) {
    return switch (change) {
      case DELETE -> "delete";
      case UPDATE_BEFORE -> "update_preimage";
      case UPDATE_AFTER -> "update_postimage";
      case INSERT -> "insert";
    };
  }
}
