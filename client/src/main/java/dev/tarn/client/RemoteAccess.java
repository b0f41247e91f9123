package dev.tarn.client;

import dev.tarn.api.Name;
import dev.tarn.api.ObjectRef;
import dev.tarn.api.access.Access;
import dev.tarn.api.access.Grant;
import dev.tarn.json.ModelJson;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Owners and grants on a server. */
record RemoteAccess(Transport transport) implements Access {
  @Override
  public String caller() {
    return transport.get("caller").path("user").asText();
  }

  @Override
  public ObjectRef principal(Name name) {
    return new Resource<>(transport, "principals", ObjectRef.class).load(name);
  }

  @Override
  public List<Grant> on(ObjectRef object) {
    return Resource.of(transport, object).items(object.name(), "grants", Grant.class);
  }

  @Override
  public List<Grant> to(ObjectRef principal) {
    return Resource.of(transport, principal).items(principal.name(), "granted", Grant.class);
  }

  @Override
  public void change(List<Grant> revoke, List<Grant> grant) {
    transport.post("grants", ModelJson.write(Map.of("revoke", revoke, "grant", grant)));
  }

  @Override
  public @Nullable ObjectRef owner(ObjectRef object) {
    return Resource.of(transport, object).items(object.name(), "owner", ObjectRef.class).stream()
        .findFirst()
        .orElse(null);
  }

  @Override
  public void setOwner(ObjectRef object, ObjectRef owner) {
    Resource.of(transport, object).run(object.name(), "owner", owner);
  }
}
