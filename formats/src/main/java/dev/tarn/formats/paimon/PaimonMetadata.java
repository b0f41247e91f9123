package dev.tarn.formats.paimon;

import dev.tarn.api.type.Column;
import dev.tarn.formats.storage.Places;
import dev.tarn.json.Fields;
import dev.tarn.json.Json;
import dev.tarn.json.paimon.PaimonTypes;
import java.util.List;
import org.apache.paimon.fs.FileIO;
import org.apache.paimon.schema.Schema;
import org.apache.paimon.types.DataField;

/** What Tarn makes of Paimon's metadata, for tables and views that another catalog keeps. */
public final class PaimonMetadata {
  private PaimonMetadata() {}

  /** The files of a whole catalog, which are durable once they are closed. */
  public static FileIO files(Places places) {
    return new CatalogFileIO(places);
  }

  public static Schema schema(Fields json) {
    return PaimonJson.schema(json);
  }

  public static List<Column> columns(List<DataField> fields) {
    return PaimonTypes.read(
        Fields.of(Json.object().set("fields", PaimonJson.write(fields)), ""), "fields");
  }

  public static List<DataField> viewFields(List<Column> columns) {
    return PaimonTypes.describe(columns)
        .valueStream()
        .map(field -> PaimonJson.read(field, DataField.class))
        .toList();
  }
}
