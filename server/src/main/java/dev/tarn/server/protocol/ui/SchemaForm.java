package dev.tarn.server.protocol.ui;

import dev.tarn.api.ObjectRef;
import dev.tarn.api.SchemaDefinition;
import dev.tarn.api.SchemaInfo;
import dev.tarn.server.http.Reply;
import java.util.List;
import java.util.Map;

/** Creates schemas. */
final class SchemaForm {
  private SchemaForm() {}

  static Reply create(UiRequest request, boolean posted) {
    ObjectRef parent = request.object("holder", "parent");
    Kinds.load(request.tarn(), parent);
    Form form =
        new Form(Link.address(parent) + "/new-schema")
            .cancelTo(parent)
            .add(Field.objectName(""))
            .add(Field.comment(null))
            .add(Field.properties("Properties", Map.of()))
            .button("Create schema");
    return request.form(
        posted,
        Screen.at(parent, "New schema", List.of(form)),
        form,
        () -> {
          SchemaInfo schema =
              request
                  .tarn()
                  .schemas()
                  .create(
                      parent.name().child(form.newName()),
                      new SchemaDefinition(form.optional("comment"), form.properties(), null));
          return Html.redirect(Link.address(Kinds.container(schema.name())));
        });
  }
}
