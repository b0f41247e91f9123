package dev.tarn.server.protocol.ui;

import dev.tarn.api.ObjectRef;
import dev.tarn.api.error.AlreadyExistsException;
import dev.tarn.api.error.InvalidArgumentException;
import dev.tarn.api.error.TarnException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** A form, with what was typed into it and what is wrong with that. */
final class Form implements Block {
  /** The place of a problem that no field causes, which is beside the buttons. */
  static final String WHOLE = "";

  /** What every protocol and engine can spell without quotes. */
  private static final Pattern NEW_NAME =
      Pattern.compile("[\\p{L}\\p{N}_][\\p{L}\\p{M}\\p{N}_-]{0,254}");

  private final String address;
  private final List<Field> fields = new ArrayList<>();
  private final List<Link> buttons = new ArrayList<>();
  private final Map<String, String> typed = new HashMap<>();
  private final Map<String, String> problems = new HashMap<>();
  private boolean inline;
  private @Nullable String cancel;
  private @Nullable String success;

  Form(String address) {
    this.address = address;
  }

  Form add(Field field) {
    fields.add(field);
    return this;
  }

  Form button(String text) {
    return button(text, "", Link.Style.PRIMARY);
  }

  /**
   * A button that sends {@code step} as the field of that name. The Enter key presses the first.
   */
  Form button(String text, String step, Link.Style style) {
    buttons.add(new Link(text, step, style));
    return this;
  }

  Form inline() {
    inline = true;
    return this;
  }

  Form cancelTo(ObjectRef object) {
    cancel = Link.address(object);
    return this;
  }

  void fill(Map<String, String> values) {
    values.forEach((name, value) -> typed.put(name, value.replace("\r\n", "\n")));
  }

  /** Puts a text in place of what was typed. */
  void set(String name, String text) {
    typed.put(name, text);
  }

  String text(String name) {
    return typed.getOrDefault(name, "").strip();
  }

  @Nullable String optional(String name) {
    return text(name).isEmpty() ? null : text(name);
  }

  /** Reads a field. A refusal is shown beside it. */
  <T> T parse(String name, Function<String, T> parser) {
    try {
      return parser.apply(text(name));
    } catch (TarnException e) {
      reject(name, e.getMessage());
      throw e;
    }
  }

  String newName() {
    return parse(
        "name",
        name -> {
          if (!NEW_NAME.matcher(name).matches()) {
            throw new InvalidArgumentException(
                "A name has 1 to 255 letters, digits, underscores and hyphens.");
          }
          return name;
        });
  }

  Map<String, String> properties() {
    return parse("properties", PropertyText::read);
  }

  void reject(String field, String problem) {
    problems.put(field, problem);
  }

  /** Puts a refusal beside the field that it names, if it names one. */
  void reject(TarnException failure) {
    if (problems.isEmpty()) {
      String message = failure.getMessage();
      reject(
          fields.stream()
              .filter(field -> field.control() != Field.Control.HIDDEN)
              .map(Field::name)
              .filter(
                  name ->
                      failure instanceof AlreadyExistsException
                          ? name.equals("name")
                          : message.contains("'" + name + "'"))
              .min(Comparator.comparingInt(name -> message.indexOf("'" + name + "'")))
              .orElse(WHOLE),
          message);
    }
  }

  void succeed(String message) {
    success = message;
  }

  /** A password that was typed comes back too, so that testing a connection does not lose it. */
  String value(Field field) {
    return typed.getOrDefault(field.name(), field.initial());
  }

  @Nullable String problem(String field) {
    return problems.get(field);
  }

  /**
   * A file cannot be put back into a form, so such a form stays, and its answer is shown below it.
   */
  boolean uploads() {
    return fields.stream().anyMatch(field -> field.control() == Field.Control.FILE);
  }

  String address() {
    return address;
  }

  List<Field> fields() {
    return fields;
  }

  List<Link> buttons() {
    return buttons;
  }

  boolean isInline() {
    return inline;
  }

  @Nullable String cancel() {
    return cancel;
  }

  @Nullable String success() {
    return success;
  }
}
