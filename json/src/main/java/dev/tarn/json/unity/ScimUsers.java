package dev.tarn.json.unity;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.tarn.api.access.PrincipalDefinition;
import dev.tarn.api.access.PrincipalInfo;
import dev.tarn.api.error.InvalidArgumentException;
import dev.tarn.json.Fields;
import dev.tarn.json.Json;
import java.util.Comparator;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Users as SCIM's resources. A user's name is the primary email address. */
public final class ScimUsers {
  private static final Pattern FILTER =
      Pattern.compile("(?i)\\s*(\\w+)(?:\\.value)? +(eq|ne|co|sw|ew) +\"([^\"]*)\"\\s*");

  private ScimUsers() {}

  public static ObjectNode write(PrincipalInfo user) {
    ObjectNode json = Json.object();
    json.putArray("schemas").add("urn:ietf:params:scim:schemas:core:2.0:User");
    json.put("id", user.id().toString())
        .put("userName", user.name().last())
        .put("displayName", user.properties().get(PrincipalDefinition.DISPLAY_NAME))
        .put("externalId", user.properties().get(PrincipalDefinition.EXTERNAL_ID))
        .put("active", user.active());
    json.putArray("emails").addObject().put("value", user.name().last()).put("primary", true);
    json.putObject("meta")
        .put("resourceType", "User")
        .put("created", user.audit().createdAt().toString())
        .put("lastModified", user.audit().updatedAt().toString());
    return json;
  }

  /** The name that a resource gives its user, if it gives one. */
  public static Optional<String> name(Fields json) {
    return json.objects("emails").stream()
        .min(Comparator.comparing(email -> !email.flag("primary", false)))
        .map(email -> email.text("value"))
        .or(() -> Optional.ofNullable(json.optionalText("userName")));
  }

  public static Map<String, String> properties(Fields json) {
    Map<String, String> properties = new HashMap<>();
    Map.of(
            "displayName",
            PrincipalDefinition.DISPLAY_NAME,
            "externalId",
            PrincipalDefinition.EXTERNAL_ID)
        .forEach(
            (field, property) -> {
              if (json.has(field)) {
                properties.put(property, json.text(field));
              }
            });
    return properties;
  }

  /** A filter of one comparison, which is what identity providers send. */
  public static Predicate<PrincipalInfo> filter(@Nullable String text) {
    if (text == null) {
      return user -> true;
    }
    Matcher filter = FILTER.matcher(text);
    String field =
        !filter.matches()
            ? null
            : Stream.of("id", "userName", "emails", "displayName", "externalId")
                .filter(filter.group(1)::equalsIgnoreCase)
                .findFirst()
                .orElse(null);
    if (field == null) {
      throw new InvalidArgumentException(
          "A filter compares id, userName, emails, displayName or externalId by eq, ne, co, sw or ew, as in: userName eq \"ana@example.com\".");
    }
    String wanted = filter.group(3).toLowerCase(Locale.ROOT);
    String operator = filter.group(2).toLowerCase(Locale.ROOT);
    return user -> {
      String value =
          write(user)
              .path(field.equals("emails") ? "userName" : field)
              .asText("")
              .toLowerCase(Locale.ROOT);
      return switch (operator) {
        case "eq" -> value.equals(wanted);
        case "ne" -> !value.equals(wanted);
        case "co" -> value.contains(wanted);
        case "sw" -> value.startsWith(wanted);
        default -> value.endsWith(wanted);
      };
    };
  }
}
