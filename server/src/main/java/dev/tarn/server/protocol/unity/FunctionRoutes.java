package dev.tarn.server.protocol.unity;

import static dev.tarn.server.protocol.unity.UnityRequests.owned;

import dev.tarn.json.Fields;
import dev.tarn.json.unity.UnityFunctions;
import dev.tarn.server.http.Routes;

/** Functions. */
final class FunctionRoutes {
  private FunctionRoutes() {}

  static void add(Routes routes) {
    routes.get(
        "/functions",
        call ->
            UnityRequests.pageJson(
                call,
                "functions",
                call.tarn().functions().list(UnityRequests.schema(call), UnityRequests.page(call)),
                each -> owned(call, UnityFunctions::write, each)));
    routes.post(
        "/functions",
        call -> {
          Fields function = call.body().object("function_info");
          return owned(
              call,
              UnityFunctions::write,
              call.tarn()
                  .functions()
                  .create(UnityRequests.newMember(call, function), UnityFunctions.read(function)));
        });
    routes.get(
        "/functions/:name",
        call ->
            owned(
                call,
                UnityFunctions::write,
                call.tarn().functions().load(UnityRequests.fullName(call, 3))));
    routes.delete(
        "/functions/:name",
        Routes.answering(
            UnityRequests.DELETED,
            call -> call.tarn().functions().drop(UnityRequests.fullName(call, 3))));
  }
}
