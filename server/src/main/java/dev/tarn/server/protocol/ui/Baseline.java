package dev.tarn.server.protocol.ui;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.tarn.api.error.ConflictException;
import dev.tarn.api.error.InvalidArgumentException;
import dev.tarn.json.Fields;
import dev.tarn.json.Json;
import java.util.ArrayList;
import java.util.Base64;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * What an edit form showed. It travels in the form, so that what the person changed can be told
 * from what others have changed since.
 *
 * @param object the id of the object that was shown
 * @param texts by the name of their field
 */
record Baseline(String object, Map<String, String> texts) {
  private static final String FIELD = "baseline";
  private static final String PROPERTIES = "properties";

  /** Adds to a form what it shows, and returns that. */
  static Baseline addTo(Form form, UUID object) {
    Map<String, String> texts = new LinkedHashMap<>();
    for (Field field : form.fields()) {
      if (field.control() != Field.Control.PASSWORD) {
        texts.put(field.name(), field.sentBack());
      }
    }
    Baseline baseline = new Baseline(object.toString(), texts);
    form.add(Field.hidden(FIELD, baseline.encoded()));
    return baseline;
  }

  /** The baseline that a posted form came back with. */
  static Optional<Baseline> of(Form form) {
    if (form.optional(FIELD) == null) {
      return Optional.empty();
    }
    try {
      Fields json =
          Fields.of(Json.parse(Base64.getUrlDecoder().decode(form.text(FIELD)), "The form"), "");
      return Optional.of(new Baseline(json.text("object"), json.properties("texts")));
    } catch (IllegalArgumentException e) {
      throw new InvalidArgumentException("The form is damaged. Open it again.", e);
    }
  }

  /** The fields whose text the person has changed. */
  List<String> changedIn(Form form) {
    return texts.keySet().stream()
        .filter(name -> !form.text(name).equals(texts.get(name)))
        .toList();
  }

  /**
   * Brings a form that was opened at this baseline up to the object as it is now. What the person
   * changed stays, and all else gets its present value.
   *
   * @throws ConflictException if someone else changed the same thing otherwise. The form then says
   *     how, and posting it again overrules them.
   */
  void rebase(Form form, Baseline now) {
    List<String> clashes = new ArrayList<>();
    Map<String, String> properties = mergeProperties(form, now, clashes);
    if (!clashes.isEmpty()) {
      form.reject(PROPERTIES, String.join(" ", clashes));
    }
    form.set(PROPERTIES, PropertyText.write(properties));

    Map<String, String> theirs = new LinkedHashMap<>(now.texts);
    for (String name : changedIn(form)) {
      // A field goes with what it showed, as with a view's dialect.
      if (theirs.putIfAbsent(name, "") == null) {
        form.add(Field.of(Field.Control.LINES, name, name));
      }
    }
    theirs.forEach(
        (name, present) -> {
          String shown = texts.getOrDefault(name, "");
          if (name.equals(PROPERTIES)) {
            return;
          }
          if (form.text(name).equals(shown)) {
            form.set(name, present);
          } else if (clash(shown, form.text(name), present)) {
            clashes.add(name);
            form.reject(name, told("this", present));
          }
        });
    form.set(FIELD, new Baseline(now.object, theirs).encoded());

    if (!object.equals(now.object) || !clashes.isEmpty()) {
      ConflictException conflict =
          new ConflictException(
              (object.equals(now.object)
                      ? "Someone else has changed the same as you since you opened this form."
                      : "What you opened was dropped or renamed, and another object has its name.")
                  + " Nothing was saved. Save again to apply what you typed.");
      form.reject(Form.WHOLE, String.valueOf(conflict.getMessage()));
      throw conflict;
    }
  }

  private Map<String, String> mergeProperties(Form form, Baseline now, List<String> clashes) {
    Map<String, String> typed = form.properties();
    Map<String, String> shown = PropertyText.read(texts.getOrDefault(PROPERTIES, ""));
    Map<String, String> merged = PropertyText.read(now.texts.getOrDefault(PROPERTIES, ""));
    Set<String> keys = new LinkedHashSet<>(shown.keySet());
    keys.addAll(typed.keySet());
    for (String key : keys) {
      if (clash(shown.get(key), typed.get(key), merged.get(key))) {
        clashes.add(told("'" + key + "'", merged.get(key)));
      }
      if (!Objects.equals(shown.get(key), typed.get(key))) {
        merged.compute(key, (same, present) -> typed.get(key));
      }
    }
    return merged;
  }

  private static boolean clash(
      @Nullable String shown, @Nullable String typed, @Nullable String present) {
    return !Objects.equals(shown, typed)
        && !Objects.equals(shown, present)
        && !Objects.equals(typed, present);
  }

  private static String told(String what, @Nullable String present) {
    return present == null || present.isEmpty()
        ? "Someone else removed %s.".formatted(what)
        : "Someone else changed %s to \"%s\".".formatted(what, present);
  }

  private String encoded() {
    ObjectNode json = Json.object().put("object", object).set("texts", Json.object(texts));
    return Base64.getUrlEncoder().withoutPadding().encodeToString(Json.bytes(json));
  }
}
