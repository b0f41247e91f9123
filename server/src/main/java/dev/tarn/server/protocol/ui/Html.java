package dev.tarn.server.protocol.ui;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tarn.api.error.TarnException;
import dev.tarn.server.http.Reply;
import gg.jte.ContentType;
import gg.jte.TemplateEngine;
import gg.jte.output.StringOutput;
import java.util.List;
import java.util.Map;

/** Renders the templates, which escape all that they are given. */
final class Html {
  private static final TemplateEngine TEMPLATES =
      TemplateEngine.createPrecompiled(
          null, ContentType.Html, Html.class.getClassLoader(), Html.class.getPackageName());
  private static final String POLICY =
      "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors 'none'";

  private Html() {}

  static Reply page(int status, Frame frame, Screen screen) {
    StringOutput out = new StringOutput();
    TEMPLATES.render("page.jte", Map.of("frame", frame, "screen", screen), out);
    return reply(status, out);
  }

  static Reply fragment(int status, String template, Object model) {
    StringOutput out = new StringOutput();
    TEMPLATES.render(template, model, out);
    return reply(status, out);
  }

  /** What htmx puts into a page that is showing. */
  static Reply blocks(int status, List<Block> blocks) {
    return fragment(status, "fragment.jte", blocks);
  }

  static Reply redirect(String address) {
    return Reply.empty(303).withHeader("Location", address);
  }

  static int status(TarnException failure) {
    return switch (failure.reason()) {
      case INVALID_ARGUMENT, UNSUPPORTED -> 400;
      case UNAUTHENTICATED -> 401;
      case FORBIDDEN -> 403;
      case NOT_FOUND -> 404;
      case ALREADY_EXISTS, NOT_EMPTY, IN_USE, NOT_IN_USE, CONFLICT -> 409;
      case SOURCE -> 502;
      case UNAVAILABLE -> 503;
      case STORAGE, OUTCOME_UNKNOWN, INTERNAL -> 500;
    };
  }

  private static Reply reply(int status, StringOutput out) {
    return Reply.of(status, "text/html; charset=utf-8", out.toString().getBytes(UTF_8))
        .withHeader("Content-Security-Policy", POLICY)
        .withHeader("Referrer-Policy", "same-origin")
        .withHeader("Cache-Control", "no-store");
  }
}
