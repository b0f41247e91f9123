package dev.tarn.server.protocol.gravitino;

import com.fasterxml.jackson.databind.JsonNode;
import dev.tarn.api.FunctionChange;
import dev.tarn.api.Name;
import dev.tarn.api.ObjectKind;
import dev.tarn.api.Page;
import dev.tarn.api.function.FunctionInfo;
import dev.tarn.api.type.Column;
import dev.tarn.api.type.Type;
import dev.tarn.json.Fields;
import dev.tarn.json.Json;
import dev.tarn.json.gravitino.GravitinoFunctions;
import dev.tarn.server.http.Call;
import dev.tarn.server.http.Routes;
import java.util.List;

/** Functions, whose overloads Gravitino calls definitions. */
final class FunctionRoutes {
  private static final String ALL = SchemaRoutes.ONE + "/functions";
  private static final String ONE = ALL + "/:function";
  private static final List<String> UPDATES =
      List.of(
          "updateComment",
          "addDefinition",
          "removeDefinition",
          "addImpl",
          "updateImpl",
          "removeImpl");

  private FunctionRoutes() {}

  static void add(Routes routes) {
    routes.get(
        ALL,
        call ->
            call.flag("details")
                ? GravitinoJson.ok(
                    "functions",
                    Json.array(
                        Page.<FunctionInfo>all(
                            page ->
                                call.tarn().functions().list(GravitinoNames.schema(call), page)),
                        FunctionRoutes::json))
                : GravitinoJson.members(call, call.tarn().functions()::names));
    routes.post(
        ALL,
        call ->
            answer(
                call.tarn()
                    .functions()
                    .create(
                        GravitinoNames.newMember(call, ObjectKind.FUNCTION),
                        GravitinoFunctions.read(call.body()))));
    routes.get(ONE, call -> answer(call.tarn().functions().load(name(call))));
    routes.put(
        ONE,
        call ->
            answer(
                call.tarn()
                    .functions()
                    .alter(
                        name(call),
                        Updates.read(call, FunctionRoutes::changes).stream()
                            .flatMap(List::stream)
                            .toList())));
    routes.delete(
        ONE,
        call ->
            GravitinoJson.dropped(
                ObjectKind.FUNCTION, () -> call.tarn().functions().drop(name(call))));
  }

  private static List<FunctionChange> changes(Fields update) {
    List<Type> signature =
        GravitinoFunctions.columns(update, "parameters").stream().map(Column::type).toList();
    return switch (update.choice("@type", UPDATES)) {
      case "addDefinition" ->
          List.of(
              new FunctionChange.AddOverload(
                  GravitinoFunctions.overload(update.object("definition"))));
      case "removeDefinition" -> List.of(new FunctionChange.RemoveOverload(signature));
      case "addImpl" -> List.of(added(signature, update));
      case "updateImpl" ->
          List.of(
              new FunctionChange.RemoveImplementation(signature, update.text("runtime")),
              added(signature, update));
      case "removeImpl" ->
          List.of(new FunctionChange.RemoveImplementation(signature, update.text("runtime")));
      default -> List.of(Updates.change(update, ObjectKind.FUNCTION, UPDATES));
    };
  }

  private static FunctionChange added(List<Type> signature, Fields update) {
    return new FunctionChange.AddImplementation(
        signature, GravitinoFunctions.implementation(update.object("implementation")));
  }

  private static Name name(Call call) {
    return GravitinoNames.member(call, "function");
  }

  private static JsonNode answer(FunctionInfo function) {
    return GravitinoJson.ok("function", json(function));
  }

  private static JsonNode json(FunctionInfo function) {
    return GravitinoFunctions.write(function.definition(), GravitinoJson.object(function));
  }
}
