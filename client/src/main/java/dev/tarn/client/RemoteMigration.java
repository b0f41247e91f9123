package dev.tarn.client;

import dev.tarn.api.Name;
import dev.tarn.api.migration.ImportReport;
import dev.tarn.api.migration.ImportRequest;
import dev.tarn.api.migration.Migration;
import dev.tarn.api.rows.RowReader;
import dev.tarn.json.ImportLines;
import dev.tarn.json.Json;
import dev.tarn.json.ModelJson;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;

/** Imports that a server runs. */
record RemoteMigration(Transport transport) implements Migration {

  @Override
  public ImportReport importFrom(ImportRequest request, Consumer<ImportReport.Item> progress) {
    List<ImportReport.Item> items = new ArrayList<>();
    try (RowReader rows =
        transport.rows("imports", ModelJson.write(request), !request.dryRun(), remark -> {})) {
      while (rows.hasNext()) {
        ImportReport.Item item = ImportLines.read(rows.next());
        items.add(item);
        progress.accept(item);
      }
    }
    return new ImportReport(items);
  }

  @Override
  public String unregister(Name table) {
    return transport
        .post("tables/" + Transport.encode(table) + "/unregister", Json.object())
        .path("location")
        .asText();
  }
}
