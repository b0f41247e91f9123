package dev.tarn.client;

import dev.tarn.api.ObjectRef;
import dev.tarn.api.rows.RowReader;
import dev.tarn.api.spi.SourceReads;
import dev.tarn.api.type.Column;
import dev.tarn.json.Json;
import dev.tarn.json.ModelJson;
import java.util.List;

/** Reads that a server makes from its sources. */
record RemoteSourceReads(Transport transport) implements SourceReads {
  @Override
  public List<Column> columns(ObjectRef relation) {
    try (RowReader none =
        transport.rows(path(relation, "row-types"), Json.object(), false, remark -> {})) {
      return none.columns();
    }
  }

  @Override
  public RowReader read(ObjectRef relation, Request request) {
    return transport.rows(path(relation, "rows"), ModelJson.write(request), false, remark -> {});
  }

  @Override
  public String explain(ObjectRef relation, Request request) {
    return transport
        .post(path(relation, "row-query"), ModelJson.write(request))
        .path("sql")
        .asText();
  }

  private static String path(ObjectRef relation, String action) {
    return "%ss/%s/%s".formatted(relation.kind().noun(), Transport.encode(relation.name()), action);
  }
}
