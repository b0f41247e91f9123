package dev.tarn.client;

import dev.tarn.api.ObjectRef;
import dev.tarn.api.activity.Trash;
import dev.tarn.json.Json;
import dev.tarn.json.ModelJson;
import java.util.List;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** What was dropped on a server. */
record RemoteTrash(Transport transport) implements Trash {
  @Override
  public List<Item> list() {
    return ModelJson.readList(transport.get("dropped").path("items"), Item.class);
  }

  @Override
  public ObjectRef restore(UUID id, @Nullable String newName) {
    return ModelJson.read(
        transport.post("dropped/" + id + "/restore", Json.object().put("newName", newName)),
        ObjectRef.class);
  }

  @Override
  public Purged purge(UUID id) {
    return ModelJson.read(transport.post("dropped/" + id + "/purge", Json.object()), Purged.class);
  }
}
