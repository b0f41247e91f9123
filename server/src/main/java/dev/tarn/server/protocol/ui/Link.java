package dev.tarn.server.protocol.ui;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tarn.api.ObjectRef;
import java.net.URLEncoder;
import java.util.Locale;

/** A link, or a button that posts to an address. */
record Link(String text, String address, Style style) {
  /** How it is drawn. */
  enum Style {
    PLAIN,
    CURRENT,
    PRIMARY,
    DANGER,
    POST
  }

  static Link to(String text, String address) {
    return new Link(text, address, Style.PLAIN);
  }

  static Link to(ObjectRef object) {
    return to(object.name().last(), address(object));
  }

  /** The name has its dots between parts only, so no browser takes it for a relative path. */
  static String address(ObjectRef object) {
    return "/ui/" + object.kind().noun() + "/" + encode(object.name().toString());
  }

  static String encode(String text) {
    return URLEncoder.encode(text, UTF_8).replace("+", "%20");
  }

  Link as(Style other) {
    return new Link(text, address, other);
  }

  Link currentIf(boolean current) {
    return current ? as(Style.CURRENT) : this;
  }

  String look() {
    return style.name().toLowerCase(Locale.ROOT);
  }

  /** The value of {@code aria-current}. */
  String current() {
    return style == Style.CURRENT ? "page" : "false";
  }
}
