package dev.tarn.json;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import dev.tarn.api.ObjectKind;
import dev.tarn.api.error.UnavailableException;
import dev.tarn.api.migration.ImportReport;
import dev.tarn.api.rows.Row;
import dev.tarn.api.type.Column;
import dev.tarn.api.type.Type;
import java.io.IOException;
import java.io.OutputStream;
import java.util.List;

/** An import's progress as {@link RowLines}: a row for each object, as it is settled. */
public final class ImportLines {

  private static final List<Column> COLUMNS =
      List.of(
          Column.of("kind", Type.STRING),
          Column.of("name", Type.STRING),
          Column.of("outcome", Type.STRING),
          Column.of("remarks", Type.array(Type.STRING)));

  private final OutputStream out;
  private long count;

  /** Nothing is written before the first object, so that a refusal has a status of its own. */
  public ImportLines(OutputStream out) {
    this.out = out;
  }

  public void write(ImportReport.Item item) {
    if (count++ == 0) {
      send(Json.object().set("columns", ModelJson.write(COLUMNS)));
    }
    send(ModelJson.write(List.of(item.kind(), item.name(), item.outcome(), item.remarks())));
  }

  /** Ends an import that has told of at least its catalog. */
  public void end() {
    send(Json.object().put("done", count));
  }

  public static ImportReport.Item read(Row row) {
    return new ImportReport.Item(
        ObjectKind.valueOf(String.valueOf(row.get(0))),
        String.valueOf(row.get(1)),
        ImportReport.Outcome.valueOf(String.valueOf(row.get(2))),
        ((List<?>) requireNonNull(row.get(3))).stream().map(String::valueOf).toList());
  }

  private void send(JsonNode line) {
    try {
      out.write(RowLines.line(line));
    } catch (IOException e) {
      throw new UnavailableException("The import has stopped, because its client has left.", e);
    }
  }
}
