package dev.tarn.server.protocol.ui;

import dev.tarn.api.CatalogDefinition;
import dev.tarn.api.Change;
import dev.tarn.api.Name;
import dev.tarn.api.ObjectKind;
import dev.tarn.api.ObjectRef;
import dev.tarn.api.error.InvalidArgumentException;
import dev.tarn.core.Session;
import dev.tarn.core.source.ProviderInfo;
import dev.tarn.core.source.ProviderInfo.Property;
import dev.tarn.server.http.Reply;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Registers catalogs, with a field for each of their provider's properties. */
final class CatalogForm {
  private CatalogForm() {}

  static Reply create(UiRequest request, boolean posted) {
    ObjectRef metalake = request.object(ObjectKind.METALAKE, "metalake");
    Kinds.load(request.tarn(), metalake);
    ProviderInfo provider =
        provider(request.tarn(), request.query("provider", CatalogDefinition.NATIVE));
    String address = Link.address(metalake) + "/new-catalog?provider=";
    Form form =
        new Form(address + provider.name())
            .cancelTo(metalake)
            .add(Field.objectName(""))
            .add(Field.comment(null))
            .button("Create catalog");
    addProperties(form, provider, Map.of(), "");
    if (!provider.properties().isEmpty()) {
      form.button("Test connection", "test", Link.Style.PLAIN);
    }
    List<Link> providers =
        request.tarn().providers().stream()
            .sorted(
                Comparator.comparing(
                        (ProviderInfo each) -> !each.name().equals(CatalogDefinition.NATIVE))
                    .thenComparing(each -> !each.properties().isEmpty()))
            .map(
                each ->
                    Link.to(each.name(), address + each.name()).currentIf(each.equals(provider)))
            .toList();
    Screen screen =
        Screen.at(
            metalake,
            "New catalog",
            List.of(
                new Block.Links(providers),
                new Block.Note(
                    provider.properties().isEmpty()
                        ? "Tarn itself keeps the objects of this catalog."
                        : "The objects stay in their source, which Tarn asks each time."),
                form));
    return request.form(
        posted,
        screen,
        form,
        () -> {
          Name name = metalake.name().child(form.newName());
          CatalogDefinition definition =
              new CatalogDefinition(
                  provider.type(),
                  provider.name(),
                  form.optional("comment"),
                  properties(form, provider),
                  null);
          if (form.text("step").equals("test")) {
            request.tarn().catalogs().test(name, definition);
            form.succeed("The connection works.");
            return request.show(screen);
          }
          return Html.redirect(
              Link.address(
                  Kinds.container(request.tarn().catalogs().create(name, definition).name())));
        });
  }

  static Reply setInUse(UiRequest request) {
    ObjectRef catalog = request.object(ObjectKind.CATALOG, "catalog");
    request.tarn().catalogs().setInUse(catalog.name(), request.call().flag("value"));
    return Html.redirect(Link.address(catalog));
  }

  static ProviderInfo provider(Session tarn, String name) {
    return tarn.providers().stream()
        .filter(provider -> provider.name().equals(name))
        .findFirst()
        .orElseThrow(() -> new InvalidArgumentException("There is no provider '" + name + "'."));
  }

  /** Adds a field for each of a provider's properties, and one for all others. */
  static void addProperties(
      Form form, ProviderInfo provider, Map<String, String> current, String secretHint) {
    Map<String, String> others = new LinkedHashMap<>(current);
    for (Property property : provider.properties()) {
      String name = property.name();
      Field field =
          property.choices().isEmpty()
              ? Field.of(
                  property.secret() ? Field.Control.PASSWORD : Field.Control.TEXT, name, name)
              : Field.select(
                  name,
                  name,
                  Stream.concat(
                          Stream.of("", current.getOrDefault(name, "")),
                          property.choices().stream())
                      .distinct()
                      .toList());
      form.add(
          (property.required() ? field.required() : field)
              .hint(property.hint() + (property.secret() ? secretHint : ""))
              .holding(others.remove(name)));
    }
    form.add(
        Field.properties(
            provider.properties().isEmpty() ? "Properties" : "Other properties", others));
  }

  /** What an edit does to the properties that have a field of their own. */
  static List<Change> changes(Form form, ProviderInfo provider, List<String> changedFields) {
    List<Change> changes = new ArrayList<>();
    for (Property property : provider.properties()) {
      String value = form.optional(property.name());
      if (property.secret() ? value != null : changedFields.contains(property.name())) {
        changes.add(
            value == null
                ? Change.removeProperty(property.name())
                : Change.setProperty(property.name(), value));
      }
    }
    return changes;
  }

  private static Map<String, String> properties(Form form, ProviderInfo provider) {
    Map<String, String> properties = new LinkedHashMap<>(form.properties());
    for (Property property : provider.properties()) {
      String value = form.optional(property.name());
      if (value != null) {
        properties.put(property.name(), value);
      }
    }
    return properties;
  }
}
