package dev.tarn.server.protocol.ui;

import static java.util.Objects.requireNonNullElse;

import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A control of a form, as it is first shown. */
record Field(
    Control control,
    String name,
    String label,
    String initial,
    String hint,
    boolean needed,
    List<String> choices) {
  /** What the user gets to fill in. */
  enum Control {
    TEXT,
    PASSWORD,
    LINES,
    SELECT,
    FILE,
    HIDDEN
  }

  static Field of(Control control, String name, String label) {
    return new Field(control, name, label, "", "", false, List.of());
  }

  static Field text(String name, String label) {
    return of(Control.TEXT, name, label);
  }

  static Field hidden(String name, String value) {
    return of(Control.HIDDEN, name, "").holding(value);
  }

  static Field select(String name, String label, List<String> choices) {
    return new Field(Control.SELECT, name, label, "", "", false, choices);
  }

  static Field objectName(String name) {
    return text("name", "Name").required().holding(name);
  }

  static Field comment(@Nullable String comment) {
    return of(Control.LINES, "comment", "Comment").holding(comment);
  }

  static Field properties(String label, Map<String, String> properties) {
    return of(Control.LINES, "properties", label)
        .hint("One on each line, as name=value.")
        .holding(PropertyText.write(properties));
  }

  /** What {@link Form#text} gives if the field is left alone. */
  String sentBack() {
    return initial.replaceAll("\r\n|[\r\n]", control == Control.LINES ? "\n" : "").strip();
  }

  Field holding(@Nullable String value) {
    return new Field(control, name, label, requireNonNullElse(value, ""), hint, needed, choices);
  }

  Field hint(String text) {
    return new Field(control, name, label, initial, text, needed, choices);
  }

  Field required() {
    return new Field(control, name, label, initial, hint, true, choices);
  }
}
