package dev.tarn.json;

import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** For protocols and formats that have no comments but a property of that name. */
public final class Comments {
  public static final String PROPERTY = "comment";

  private Comments() {}

  /** The properties with the comment among them, unless they already have one. */
  public static Map<String, String> with(@Nullable String comment, Map<String, String> properties) {
    Map<String, String> all = new LinkedHashMap<>(properties);
    if (comment != null) {
      all.putIfAbsent(PROPERTY, comment);
    }
    return all;
  }

  public static @Nullable String in(Map<String, String> properties) {
    return properties.get(PROPERTY);
  }

  public static Map<String, String> without(Map<String, String> properties) {
    Map<String, String> rest = new LinkedHashMap<>(properties);
    rest.remove(PROPERTY);
    return rest;
  }
}
