package dev.tarn.server.protocol.gravitino;

import dev.tarn.api.Change;
import dev.tarn.api.ObjectKind;
import dev.tarn.json.Fields;
import dev.tarn.server.http.Call;
import java.util.List;
import java.util.function.Function;

/** The {@code updates} of an alter request. */
final class Updates {
  private Updates() {}

  /** The changes of an object that has no others than all kinds share. */
  static List<Change> of(Call call, ObjectKind kind) {
    return read(
        call,
        update ->
            change(
                update, kind, List.of("rename", "updateComment", "setProperty", "removeProperty")));
  }

  static <T> List<T> read(Call call, Function<Fields, T> change) {
    call.body().value("updates");
    return call.body().objects("updates").stream().map(change).toList();
  }

  /** One of the changes that all kinds of object share, if it is among {@code allowed}. */
  static Change change(Fields update, ObjectKind kind, List<String> allowed) {
    return switch (update.choice("@type", allowed)) {
      case "rename" -> Change.rename(GravitinoNames.checkNew(kind, update.text("newName")));
      case "updateComment" -> Change.updateComment(update.optionalText("newComment"));
      case "setProperty" -> Change.setProperty(update.text("property"), update.text("value"));
      case "removeProperty" -> Change.removeProperty(update.text("property"));
      default -> throw new IllegalArgumentException("Not a shared change: " + update.text("@type"));
    };
  }
}
