package dev.tarn.server.protocol.ui;

import dev.tarn.api.ObjectInfo;
import dev.tarn.api.connect.EngineSettings;
import dev.tarn.server.http.Call;
import java.util.ArrayList;
import java.util.List;

/** What to paste into each engine. The caller's token is never part of it. */
final class ConnectTab {
  private ConnectTab() {}

  static List<Block> of(UiRequest request, ObjectInfo object) {
    Call call = request.call();
    boolean secure = call.isSecure() || "https".equals(call.header("X-Forwarded-Proto"));
    boolean authenticated = call.requiresSignIn();
    EngineSettings settings =
        new EngineSettings(
            (secure ? "https://" : "http://") + call.header("Host"),
            object.name().prefix(2),
            authenticated ? "YOUR_TOKEN" : null);
    List<Block> blocks = new ArrayList<>();
    blocks.add(
        new Block.Note(
            "These settings reach the catalog %s.%s"
                .formatted(
                    object.name().parts().get(1),
                    authenticated ? " Put your own token in place of YOUR_TOKEN." : "")));
    for (EngineSettings.Engine engine : EngineSettings.Engine.values()) {
      blocks.add(new Block.Code(engine.toString(), settings.of(engine)));
    }
    return blocks;
  }
}
