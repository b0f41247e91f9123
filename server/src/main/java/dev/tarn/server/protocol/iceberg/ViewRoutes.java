package dev.tarn.server.protocol.iceberg;

import dev.tarn.api.Move;
import dev.tarn.api.Name;
import dev.tarn.api.ObjectKind;
import dev.tarn.api.spi.Document;
import dev.tarn.core.provider.ViewDocuments;
import dev.tarn.json.Fields;
import dev.tarn.server.http.Call;
import dev.tarn.server.http.Reply;
import java.util.List;
import java.util.function.Function;

/** Views, whichever protocol made them. */
final class ViewRoutes {
  private static final String ALL = NamespaceRoutes.ONE + "/views";
  private static final String ONE = ALL + "/{view}";

  private ViewRoutes() {}

  static void add(Endpoints endpoints) {
    endpoints.json("GET", ALL, call -> IcebergNames.identifiers(call, call.tarn().views()::names));
    endpoints.change(
        "POST",
        ALL,
        call -> create(call, name -> documents(call).create(name, call.body().node().toString())),
        (call, made) -> create(call, documents(call)::load));
    endpoints.change(
        "POST",
        NamespaceRoutes.ONE + "/register-view",
        call ->
            create(
                call,
                name -> documents(call).register(name, call.body().text("metadata-location"))),
        (call, made) -> create(call, documents(call)::load));
    endpoints.add("GET", ONE, call -> Answers.view(on(call, documents(call)::load)));
    endpoints.act("HEAD", ONE, call -> on(call, call.tarn().views()::load));
    endpoints.change(
        "POST",
        ONE,
        call ->
            Answers.view(
                on(call, name -> documents(call).commit(name, call.body().node().toString()))),
        (call, made) -> Answers.view(on(call, documents(call)::load)));
    endpoints.change(
        "DELETE",
        ONE,
        call -> call.tarn().views().drop(on(call, call.tarn().views()::load).name()));
    endpoints.change("POST", "/views/rename", call -> rename(call, call.body()));
  }

  private static Reply create(Call call, Function<Name, Document> create) {
    Name name = IcebergNames.namespace(call).child(call.body().text("name"));
    return Answers.view(Errors.creating(ObjectKind.VIEW, () -> create.apply(name)));
  }

  private static void rename(Call call, Fields body) {
    Name from = IcebergNames.identifier(call, body.object("source"));
    Name to = IcebergNames.identifier(call, body.object("destination"));
    Errors.on(ObjectKind.VIEW, from, () -> call.tarn().views().load(from));
    Errors.renaming(from, to, () -> call.tarn().views().alter(from, List.of(new Move(to))));
  }

  private static <T> T on(Call call, Function<Name, T> work) {
    Name name = IcebergNames.member(call, "view");
    return Errors.on(ObjectKind.VIEW, name, () -> work.apply(name));
  }

  private static ViewDocuments documents(Call call) {
    return call.tarn().viewDocuments(IcebergProtocol.FORMAT);
  }
}
