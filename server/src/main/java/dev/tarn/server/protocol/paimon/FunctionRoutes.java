package dev.tarn.server.protocol.paimon;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.tarn.api.FunctionChange;
import dev.tarn.api.Name;
import dev.tarn.api.ObjectKind;
import dev.tarn.api.function.FunctionDefinition;
import dev.tarn.api.function.FunctionInfo;
import dev.tarn.api.function.Implementation;
import dev.tarn.api.function.Overload;
import dev.tarn.api.type.Column;
import dev.tarn.json.Fields;
import dev.tarn.json.Json;
import dev.tarn.json.paimon.PaimonTypes;
import dev.tarn.json.paimon.ResourceFault;
import dev.tarn.server.http.Call;
import dev.tarn.server.http.Routes;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;

/**
 * Functions. Paimon has no overloading, so a function is its first overload, and a definition is
 * one engine's implementation.
 */
final class FunctionRoutes {
  private static final String ALL = PaimonProtocol.DATABASE + "/functions";
  private static final String ONE = ALL + "/:function";
  private static final String METHOD = "functionName";
  private static final String SQL = "sql";

  private FunctionRoutes() {}

  static void add(Routes routes) {
    Lists.add(
        routes,
        "function",
        call -> call.tarn().functions()::names,
        (call, name) -> json(call, load(call, name)));
    routes.post(
        ALL,
        call ->
            json(
                call,
                call.tarn()
                    .functions()
                    .create(
                        PaimonNames.checkNew(
                            PaimonNames.database(call).child(call.body().text("name"))),
                        read(call.body()))));
    routes.get(ONE, call -> json(call, load(call)));
    routes.post(ONE, Routes.answering(PaimonProtocol.DONE, call -> alter(call, load(call))));
    routes.delete(
        ONE,
        Routes.answering(
            PaimonProtocol.DONE, call -> call.tarn().functions().drop(load(call).name())));
  }

  private static FunctionDefinition read(Fields body) {
    Fields definitions = body.object("definitions");
    List<Column> results = PaimonTypes.read(body, "returnParams");
    Overload overload =
        Overload.of(
            PaimonTypes.read(body, "inputParams"),
            results,
            definitions
                .node()
                .propertyStream()
                .map(engine -> implementation(engine.getKey(), definitions.object(engine.getKey())))
                .toList());
    return new FunctionDefinition(
        results.size() > 1 ? FunctionDefinition.Kind.TABLE : FunctionDefinition.Kind.SCALAR,
        body.flag("deterministic", false),
        List.of(overload),
        body.optionalText("comment"),
        body.properties("options"));
  }

  private static Implementation implementation(String engine, Fields json) {
    return switch (json.choice("type", List.of("file", SQL, "lambda"))) {
      case SQL -> Implementation.of(engine, SQL, json.text("definition"));
      case "lambda" -> Implementation.of(engine, json.text("language"), json.text("definition"));
      default ->
          new Implementation(
              engine,
              json.text("language"),
              null,
              json.text("className"),
              json.objects("fileResources").stream()
                  .map(
                      file ->
                          new Implementation.Resource(file.text("resourceType"), file.text("uri")))
                  .toList(),
              json.has(METHOD) ? Map.of(METHOD, json.text(METHOD)) : Map.of());
    };
  }

  private static void alter(Call call, FunctionInfo function) {
    Overload overload = function.definition().overloads().get(0);
    Set<String> engines = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
    overload.implementations().forEach(each -> engines.add(each.engine()));
    List<FunctionChange> changes = new ArrayList<>();
    for (Fields change : Updates.of(call)) {
      String action = Updates.action(change, "addDefinition", "updateDefinition", "dropDefinition");
      if (!action.endsWith("Definition")) {
        changes.add(Updates.common(change));
        continue;
      }
      String engine = change.text("name");
      if (!action.equals("addDefinition")) {
        if (!engines.remove(engine)) {
          throw ResourceFault.Resource.DEFINITION.missing(engine);
        }
        changes.add(new FunctionChange.RemoveImplementation(overload.signature(), engine));
      }
      if (!action.equals("dropDefinition")) {
        if (!engines.add(engine)) {
          throw ResourceFault.Resource.DEFINITION.taken(engine);
        }
        changes.add(
            new FunctionChange.AddImplementation(
                overload.signature(), implementation(engine, change.object("definition"))));
      }
    }
    call.tarn().functions().alter(function.name(), changes);
  }

  private static FunctionInfo load(Call call) {
    return load(call, PaimonNames.member(call, "function"));
  }

  private static FunctionInfo load(Call call, Name name) {
    return PaimonNames.on(ObjectKind.FUNCTION, name, () -> call.tarn().functions().load(name));
  }

  private static JsonNode json(Call call, FunctionInfo function) {
    Overload overload = function.definition().overloads().get(0);
    ObjectNode json =
        PaimonNames.audited(call, function)
            .put("uuid", function.id().toString())
            .put("deterministic", function.definition().deterministic())
            .put("comment", function.comment());
    // An engine that finds none asks the function's class for its types.
    if (!overload.parameters().isEmpty() || !overload.results().isEmpty()) {
      json.set("inputParams", PaimonTypes.describe(overload.parameters()));
      json.set("returnParams", PaimonTypes.describe(overload.results()));
    }
    ObjectNode definitions = json.putObject("definitions");
    overload.implementations().forEach(each -> definitions.set(each.engine(), json(each)));
    return json.set("options", Json.object(function.properties()));
  }

  private static JsonNode json(Implementation implementation) {
    if (implementation.code() != null) {
      ObjectNode json = Json.object().put("definition", implementation.code());
      return implementation.isIn(SQL)
          ? json.put("type", SQL)
          : json.put("type", "lambda").put("language", implementation.language());
    }
    return Json.object()
        .put("type", "file")
        .put("language", implementation.language())
        .put("className", implementation.entryPoint())
        .put(METHOD, implementation.properties().get(METHOD))
        .set(
            "fileResources",
            Json.array(
                implementation.resources(),
                file -> Json.object().put("resourceType", file.type()).put("uri", file.uri())));
  }
}
