package dev.tarn.formats.paimon;

import dev.tarn.api.type.Column;
import dev.tarn.formats.storage.StrayFiles;
import dev.tarn.json.Fields;
import dev.tarn.json.Json;
import dev.tarn.json.paimon.PaimonTypes;
import dev.tarn.storage.Location;
import dev.tarn.storage.Storage;
import java.util.List;
import org.apache.paimon.catalog.Identifier;
import org.apache.paimon.fs.FileIO;
import org.apache.paimon.schema.Schema;
import org.apache.paimon.schema.SchemaChange;
import org.apache.paimon.schema.TableSchema;
import org.apache.paimon.table.FormatTable;
import org.apache.paimon.table.Table;
import org.apache.paimon.types.DataField;

/** What Tarn makes of Paimon's metadata, for tables and views that another catalog keeps. */
public final class PaimonMetadata {
  private PaimonMetadata() {}

  /** The files of a whole catalog, which are durable once they are closed. */
  public static FileIO files(Storage storage) {
    return PaimonFileIO.ofCatalog(storage);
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

  /** Refuses changes that would alter a table's stored values. */
  public static void check(
      Storage storage, Table table, Identifier name, List<SchemaChange> changes) {
    TableSchema before =
        TableSchema.create(
            0,
            new Schema(
                table.rowType().getFields(),
                table.partitionKeys(),
                table.primaryKeys(),
                table.options(),
                null));
    if (!(table instanceof FormatTable files)
        || StrayFiles.mayLieIn(storage, Location.parseLiteral(files.location()))) {
      KeptValues.require(before, changes, SchemaChanges.apply(before, changes, false, name));
    }
  }

  /** Whether a table is in the middle of a replace, which a crash may have cut short. */
  public static boolean isBeingReplaced(Storage storage, Location location) {
    return Replacement.isPending(TableFolder.of(storage, location));
  }

  /** Finishes such a replace or gives it up. It is false if it is too early for either. */
  public static boolean settleReplace(Storage storage, Location location) {
    return Replacement.settle(TableFolder.of(storage, location));
  }
}
