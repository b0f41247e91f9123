package dev.tarn.server.protocol.paimon;

import dev.tarn.api.Change;
import dev.tarn.json.Fields;
import dev.tarn.server.http.Call;
import java.util.List;
import java.util.stream.Stream;

/** The changes in a request to alter a view or a function. */
final class Updates {
  private static final List<String> COMMON = List.of("setOption", "removeOption", "updateComment");

  private Updates() {}

  static List<Fields> of(Call call) {
    call.body().value("changes");
    return call.body().objects("changes");
  }

  /** What a change does: one of the given actions, or one that {@link #common} reads. */
  static String action(Fields change, String... own) {
    return change.choice("action", Stream.concat(COMMON.stream(), Stream.of(own)).toList());
  }

  static Change common(Fields change) {
    return switch (action(change)) {
      case "setOption" -> Change.setProperty(change.text("key"), change.text("value"));
      case "removeOption" -> Change.removeProperty(change.text("key"));
      default -> Change.updateComment(change.optionalText("comment"));
    };
  }
}
