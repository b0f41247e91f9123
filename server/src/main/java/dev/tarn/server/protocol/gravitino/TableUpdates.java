package dev.tarn.server.protocol.gravitino;

import dev.tarn.api.Change;
import dev.tarn.api.ColumnChange;
import dev.tarn.api.Move;
import dev.tarn.api.ObjectKind;
import dev.tarn.api.TableChange;
import dev.tarn.api.type.Column;
import dev.tarn.api.type.Position;
import dev.tarn.json.Fields;
import dev.tarn.json.gravitino.GravitinoColumns;
import dev.tarn.json.gravitino.GravitinoLayouts;
import dev.tarn.json.gravitino.GravitinoTypes;
import dev.tarn.server.http.Call;
import java.util.List;

/** The {@code updates} of a table. */
final class TableUpdates {
  private static final List<String> TYPES =
      List.of(
          "rename",
          "updateComment",
          "setProperty",
          "removeProperty",
          "addColumn",
          "renameColumn",
          "deleteColumn",
          "updateColumnType",
          "updateColumnComment",
          "updateColumnPosition",
          "updateColumnNullability",
          "updateColumnDefaultValue",
          "updateColumnAutoIncrement",
          "addTableIndex",
          "deleteTableIndex");

  private TableUpdates() {}

  static TableChange change(Call call, Fields update) {
    List<String> path = update.texts("fieldName");
    return switch (update.choice("@type", TYPES)) {
      case "rename" -> rename(call, update);
      case "setProperty", "removeProperty" -> property(update);
      case "addColumn" -> addColumn(update, path);
      case "renameColumn" ->
          new ColumnChange.RenameColumn(update.texts("oldFieldName"), update.text("newFieldName"));
      case "deleteColumn" -> new ColumnChange.DropColumn(path, update.flag("ifExists", false));
      case "updateColumnType" ->
          new ColumnChange.UpdateColumnType(path, GravitinoTypes.read(update, "newType"));
      case "updateColumnComment" ->
          new ColumnChange.UpdateColumnComment(path, update.optionalText("newComment"));
      case "updateColumnPosition" ->
          new ColumnChange.MoveColumn(path, position(update, "newPosition"));
      case "updateColumnNullability" ->
          new ColumnChange.UpdateColumnNullability(path, update.flag("nullable"));
      case "updateColumnDefaultValue" ->
          new ColumnChange.UpdateColumnDefault(
              path, GravitinoColumns.optionalExpression(update, "newDefaultValue"));
      case "updateColumnAutoIncrement" ->
          new ColumnChange.UpdateColumnAutoIncrement(path, update.flag("autoIncrement"));
      case "addTableIndex" ->
          new TableChange.AddIndex(GravitinoLayouts.index(update.object("index")));
      case "deleteTableIndex" ->
          new TableChange.DropIndex(update.text("name"), update.flag("ifExists", false));
      default -> Updates.change(update, ObjectKind.TABLE, TYPES);
    };
  }

  private static TableChange rename(Call call, Fields update) {
    String name = GravitinoNames.checkNew(ObjectKind.TABLE, update.text("newName"));
    return update.has("newSchemaName")
        ? new Move(GravitinoNames.schema(call, update.text("newSchemaName")).child(name))
        : Change.rename(name);
  }

  private static TableChange property(Fields update) {
    if (List.of(TableRoutes.FORMAT, TableRoutes.LOCATION).contains(update.text("property"))) {
      throw update.invalid(
          "property",
          "names the table's "
              + update.text("property")
              + ", which is fixed when the table is created");
    }
    return Updates.change(update, ObjectKind.TABLE, TYPES);
  }

  private static TableChange addColumn(Fields update, List<String> path) {
    if (path.isEmpty()) {
      throw update.invalid("fieldName", "must name the new column");
    }
    Column field =
        Column.of(
                path.get(path.size() - 1),
                GravitinoTypes.read(update, "type"),
                update.optionalText("comment"))
            .withNullable(update.flag("nullable", true));
    return new ColumnChange.AddColumn(
        path.subList(0, path.size() - 1),
        GravitinoColumns.complete(field, update),
        update.has("position") ? position(update, "position") : Position.LAST);
  }

  private static Position position(Fields update, String field) {
    if (update.value(field).isObject()) {
      return Position.after(update.object(field).text("after"));
    }
    return update.choice(field, List.of("first", "default")).equals("first")
        ? Position.FIRST
        : Position.LAST;
  }
}
