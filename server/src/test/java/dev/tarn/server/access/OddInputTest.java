package dev.tarn.server.access;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.tarn.api.Name;
import dev.tarn.api.ObjectKind;
import dev.tarn.api.ObjectRef;
import dev.tarn.api.Tarn;
import dev.tarn.api.access.Grant;
import dev.tarn.api.access.Privilege;
import dev.tarn.api.access.Tokens;
import dev.tarn.api.error.InternalException;
import dev.tarn.api.error.OutcomeUnknownException;
import dev.tarn.api.error.TarnException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.Test;

/**
 * Whatever a caller names, the answer is a result or a refusal, and never a failure of the
 * server's.
 */
class OddInputTest extends Guarded {
  private static final List<String> NAMES =
      List.of(
          "default",
          "default.main",
          "default.ana",
          "default.main.default",
          "default.main.default.x",
          "default.main.default.x.y",
          "no.such",
          "default.\0",
          "default.main.\ud800");

  private final List<String> failures = new ArrayList<>();

  @Test
  void anyKindWithAnyName() {
    for (Tarn tarn : List.of(admin.tarn(), ana.tarn())) {
      for (Name name : NAMES.stream().map(Name::parse).toList()) {
        attempt("history " + name, () -> tarn.activity().history(name, 0, 10));
        attempt("principal " + name, () -> tarn.access().principal(name));
        for (ObjectKind kind : ObjectKind.values()) {
          ObjectRef object = new ObjectRef(kind, name);
          attempt("on " + object, () -> tarn.access().on(object));
          attempt("to " + object, () -> tarn.access().to(object));
          attempt("owner " + object, () -> tarn.access().owner(object));
          attempt(
              "give to " + object,
              () -> tarn.access().setOwner(new ObjectRef(ObjectKind.SCHEMA, SCHEMA), object));
          attempt(
              "revoke on " + object,
              () ->
                  tarn.access()
                      .change(
                          List.of(Grant.allow(object, ANA, Privilege.MANAGE_GRANTS)), List.of()));
        }
      }
    }
    assertThat(failures).isEmpty();
  }

  @Test
  void extremeValues() {
    Tarn tarn = admin.tarn();
    for (String text :
        List.of("", "\"", "a* OR NEAR(", "\0", "\u0301", "x".repeat(3000), "\u00df\u0130")) {
      attempt("search " + text, () -> tarn.search("default", text, 10));
      attempt(
          "token of " + text,
          () ->
              tarn.tokens()
                  .create(new Tokens.Request(text, true, text, Instant.now().plusSeconds(60))));
    }
    for (long number : List.of(Long.MIN_VALUE, -1L, Long.MAX_VALUE)) {
      attempt("changes " + number, () -> tarn.activity().changes(number, Integer.MAX_VALUE));
      attempt("history " + number, () -> tarn.activity().history(null, number, (int) number));
    }
    for (Instant end :
        List.of(
            Instant.ofEpochMilli(Long.MIN_VALUE),
            Instant.ofEpochMilli(Long.MAX_VALUE),
            Instant.parse("+100000-01-01T00:00:00Z"))) {
      attempt(
          "token until " + end,
          () ->
              admin
                  .as(tarn.tokens().create(new Tokens.Request("ana", false, null, end)).secret())
                  .tarn()
                  .access()
                  .caller());
    }
    attempt("revoke", () -> tarn.tokens().revoke(new UUID(0, 0)));
    attempt("restore", () -> tarn.trash().restore(new UUID(0, 0), ""));
    assertThat(failures).isEmpty();
  }

  private void attempt(String what, ThrowingCallable call) {
    Throwable failure = catchThrowable(call);
    if (failure instanceof InternalException
        || failure instanceof OutcomeUnknownException
        || (failure != null && !(failure instanceof TarnException))) {
      failures.add(what + ": " + failure);
    }
  }
}
