package dev.tarn.json.unity;

import com.fasterxml.jackson.databind.node.ArrayNode;
import dev.tarn.api.ObjectKind;
import dev.tarn.api.access.Grant;
import dev.tarn.api.access.Privilege;
import dev.tarn.api.error.InvalidArgumentException;
import dev.tarn.json.Fields;
import dev.tarn.json.Json;
import java.util.EnumSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Unity Catalog's names for privileges, and for the kinds of object that they are granted on. Some
 * stand for two of Tarn's.
 */
public final class UnityPrivileges {
  private static final Map<String, List<Privilege>> RENAMED =
      Map.of(
          "CREATE TABLE", List.of(Privilege.CREATE_TABLE, Privilege.CREATE_VIEW),
          "SELECT", List.of(Privilege.SELECT_TABLE, Privilege.SELECT_VIEW),
          "MODIFY", List.of(Privilege.MODIFY_TABLE),
          "CREATE FUNCTION", List.of(Privilege.REGISTER_FUNCTION),
          "EXECUTE", List.of(Privilege.EXECUTE_FUNCTION, Privilege.USE_MODEL),
          "CREATE VOLUME", List.of(Privilege.CREATE_FILESET),
          "READ VOLUME", List.of(Privilege.READ_FILESET),
          "CREATE MODEL", List.of(Privilege.REGISTER_MODEL));

  /** Those that Unity has, and that differ from Tarn's only by their spaces. */
  private static final Set<Privilege> SAME =
      Stream.concat(
              Stream.of(
                  Privilege.CREATE_CATALOG,
                  Privilege.USE_CATALOG,
                  Privilege.CREATE_SCHEMA,
                  Privilege.USE_SCHEMA),
              EnumSet.range(Privilege.CREATE_STORAGE_CREDENTIAL, Privilege.CREATE_MANAGED_STORAGE)
                  .stream())
          .collect(Collectors.toUnmodifiableSet());

  private static final Map<String, String> KINDS =
      Map.of("METASTORE", "METALAKE", "VOLUME", "FILESET", "REGISTERED_MODEL", "MODEL");

  private UnityPrivileges() {}

  /** What a privilege in Unity's words, or in Tarn's, means on an object of a kind. */
  public static List<Privilege> read(String name, ObjectKind kind) {
    String spaced = name.toUpperCase(Locale.ROOT).replace('_', ' ');
    List<Privilege> meant =
        name.contains("_") || !RENAMED.containsKey(spaced)
            ? Stream.of(Privilege.values()).filter(each -> spaced(each).equals(spaced)).toList()
            : List.of();
    List<Privilege> applicable =
        (meant.isEmpty() ? RENAMED.getOrDefault(spaced, List.of()) : meant)
            .stream().filter(each -> each.appliesTo(kind)).toList();
    if (applicable.isEmpty()) {
      throw new InvalidArgumentException(
          "'%s' is not a privilege on a %s. These are: %s."
              .formatted(
                  name,
                  kind.noun(),
                  Stream.of(Privilege.values())
                      .filter(each -> each.appliesTo(kind))
                      .map(Privilege::name)
                      .collect(Collectors.joining(", "))));
    }
    return applicable;
  }

  /** What one of Unity's own privileges means on an object of a kind, which may be nothing. */
  public static List<Privilege> equalTo(String name, ObjectKind kind) {
    return Stream.of(Privilege.values())
        .filter(each -> each.appliesTo(kind) && write(each).filter(name::equals).isPresent())
        .toList();
  }

  /** Unity's name for a privilege, if it has one. */
  public static Optional<String> write(Privilege privilege) {
    return SAME.contains(privilege)
        ? Optional.of(spaced(privilege))
        : RENAMED.entrySet().stream()
            .filter(name -> name.getValue().contains(privilege))
            .map(Map.Entry::getKey)
            .findFirst();
  }

  /** The kind that a securable type in Unity's words, or in Tarn's, names. */
  public static ObjectKind kind(String securableType) {
    String upper = securableType.toUpperCase(Locale.ROOT);
    return Fields.of(Json.object().put("securable_type", KINDS.getOrDefault(upper, upper)), "")
        .choice("securable_type", ObjectKind.class);
  }

  /**
   * The privileges that are allowed, as Unity's {@code privilege_assignments}. It has no word for a
   * denial.
   */
  public static ArrayNode assignments(List<Grant> grants) {
    Map<String, Set<String>> byPrincipal = new TreeMap<>();
    grants.stream()
        .filter(grant -> !grant.denied())
        .forEach(
            grant ->
                write(grant.privilege())
                    .ifPresent(
                        name ->
                            byPrincipal
                                .computeIfAbsent(
                                    grant.principal().name().last(), principal -> new TreeSet<>())
                                .add(name)));
    return Json.array(
        byPrincipal.entrySet(),
        each ->
            Json.object()
                .put("principal", each.getKey())
                .set("privileges", Json.strings(each.getValue())));
  }

  private static String spaced(Privilege privilege) {
    return privilege.name().replace('_', ' ');
  }
}
