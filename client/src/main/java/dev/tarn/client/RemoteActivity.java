package dev.tarn.client;

import dev.tarn.api.Name;
import dev.tarn.api.activity.Activity;
import dev.tarn.json.ModelJson;
import org.jspecify.annotations.Nullable;

/** A server's change log. */
record RemoteActivity(Transport transport) implements Activity {
  @Override
  public Batch history(@Nullable Name name, long before, int limit) {
    return ModelJson.read(
        transport.get(
            "history?before="
                + before
                + "&size="
                + limit
                + (name == null ? "" : "&name=" + Transport.encode(name))),
        Batch.class);
  }

  @Override
  public Batch changes(long after, int limit) {
    return ModelJson.read(transport.get("changes?after=" + after + "&size=" + limit), Batch.class);
  }

  @Override
  public long position() {
    return transport.get("changes/position").path("position").asLong();
  }
}
