package dev.tarn.server.protocol.unity;

import static dev.tarn.server.protocol.unity.UnityRequests.owned;

import dev.tarn.api.fileset.FilesetDefinition;
import dev.tarn.api.fileset.FilesetInfo;
import dev.tarn.json.Fields;
import dev.tarn.json.unity.UnityJson;
import dev.tarn.server.http.Call;
import dev.tarn.server.http.Routes;
import java.util.List;

/** Volumes, which are filesets seen at their default location. */
final class VolumeRoutes {
  private VolumeRoutes() {}

  static void add(Routes routes) {
    routes.get(
        "/volumes",
        call ->
            UnityRequests.pageJson(
                call,
                "volumes",
                call.tarn().filesets().list(UnityRequests.schema(call), UnityRequests.page(call)),
                each -> owned(call, UnityJson::volume, each)));
    routes.post("/volumes", call -> owned(call, UnityJson::volume, create(call, call.body())));
    routes.get(
        "/volumes/:name",
        call ->
            owned(
                call,
                UnityJson::volume,
                call.tarn().filesets().load(UnityRequests.fullName(call, 3))));
    routes.patch(
        "/volumes/:name",
        call ->
            owned(
                call,
                UnityJson::volume,
                call.tarn()
                    .filesets()
                    .alter(UnityRequests.fullName(call, 3), UnityRequests.changes(call.body()))));
    routes.delete(
        "/volumes/:name",
        Routes.answering(
            UnityRequests.DELETED,
            call -> call.tarn().filesets().drop(UnityRequests.fullName(call, 3))));
  }

  private static FilesetInfo create(Call call, Fields body) {
    boolean managed = body.choice("volume_type", List.of("MANAGED", "EXTERNAL")).equals("MANAGED");
    if (managed && body.has("storage_location")) {
      throw body.invalid(
          "storage_location",
          "is Tarn's to choose for a managed volume. Leave it out, or make the volume external");
    }
    return call.tarn()
        .filesets()
        .create(
            UnityRequests.newMember(call, body),
            FilesetDefinition.at(
                managed ? null : body.text("storage_location"), body.optionalText("comment")));
  }
}
