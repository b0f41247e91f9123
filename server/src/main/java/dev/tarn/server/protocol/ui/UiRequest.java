package dev.tarn.server.protocol.ui;

import static java.util.Objects.requireNonNullElse;

import dev.tarn.api.Name;
import dev.tarn.api.ObjectKind;
import dev.tarn.api.ObjectRef;
import dev.tarn.api.Tarn;
import dev.tarn.api.error.InvalidArgumentException;
import dev.tarn.api.error.TarnException;
import dev.tarn.core.Session;
import dev.tarn.server.http.Call;
import dev.tarn.server.http.Reply;
import java.util.function.Supplier;

/** One request for a page. */
record UiRequest(Call call) {
  Session tarn() {
    return call.tarn();
  }

  /** The object that the path names. */
  ObjectRef object() {
    return object("kind", "name");
  }

  ObjectRef object(String kindSegment, String nameSegment) {
    return object(Kinds.named(call.segment(kindSegment)), nameSegment);
  }

  ObjectRef object(ObjectKind kind, String nameSegment) {
    Name name = Name.parse(call.segment(nameSegment));
    boolean fits =
        switch (kind) {
          case METALAKE -> name.size() == 1;
          case CATALOG -> name.size() == 2;
          case SCHEMA -> name.size() >= 3;
          case TABLE,
              VIEW,
              TOPIC,
              PARTITION,
              COLUMN,
              FILESET,
              FUNCTION,
              MODEL,
              MODEL_VERSION,
              CREDENTIAL,
              EXTERNAL_LOCATION,
              TAG,
              POLICY,
              TAGGING,
              BINDING,
              STATISTICS,
              JOB,
              USER,
              GROUP,
              ROLE,
              TOKEN,
              GRANT,
              STORE ->
              name.size() >= 4;
        };
    if (!fits) {
      throw new InvalidArgumentException(
          "'%s' is not the full name of a %s.".formatted(name, kind.noun()));
    }
    return new ObjectRef(kind, name);
  }

  String query(String parameter, String absent) {
    return requireNonNullElse(call.optionalQuery(parameter), absent);
  }

  Reply show(Screen screen) {
    return show(200, screen);
  }

  Reply show(int status, Screen screen) {
    ObjectRef at = screen.place();
    String metalake =
        at == null ? query("metalake", Tarn.DEFAULT_METALAKE) : at.name().parts().get(0);
    Frame frame =
        new Frame(
            Branch.root(tarn(), at),
            call.requiresSignIn() ? tarn().caller().user() : null,
            metalake,
            query("q", ""));
    return Html.page(status, frame, screen);
  }

  /**
   * Shows a form; or, if it was posted, acts on it. A refusal brings it back as it was filled in.
   */
  Reply form(boolean posted, Screen screen, Form form, Supplier<Reply> action) {
    if (!posted) {
      return show(screen);
    }
    form.fill(call.form());
    try {
      return action.get();
    } catch (TarnException e) {
      form.reject(e);
      return show(Html.status(e), screen);
    }
  }
}
