package dev.tarn.core.provider;

import dev.tarn.api.CatalogDefinition;
import dev.tarn.api.error.InvalidArgumentException;
import dev.tarn.api.error.UnsupportedException;
import dev.tarn.core.federation.Sources;
import dev.tarn.core.source.ProviderInfo;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;

/** The providers that this installation has. */
public final class Providers {
  private final Map<String, Provider> byName = new TreeMap<>();

  private final Sources sources;

  public Providers(List<Provider> own, Sources sources) {
    this.sources = sources;
    Stream.concat(own.stream(), sources.providers().stream())
        .forEach(provider -> byName.put(provider.name(), provider));
  }

  public Sources sources() {
    return sources;
  }

  /** The provider that a new catalog asks for. */
  public Provider choose(CatalogDefinition catalog) {
    List<String> choices =
        byName.values().stream()
            .filter(provider -> provider.type() == catalog.type())
            .map(Provider::name)
            .toList();
    String asked =
        catalog.provider() == null || catalog.provider().isBlank()
            ? catalog.type().name()
            : catalog.provider();
    String name = asked.toLowerCase(Locale.ROOT);
    if (!choices.contains(name)) {
      throw new InvalidArgumentException(
          choices.isEmpty()
              ? "No provider serves %s catalogs.".formatted(catalog.type())
              : "The provider of a %s catalog must be one of: %s."
                  .formatted(catalog.type(), String.join(", ", choices)));
    }
    return named(name);
  }

  public List<ProviderInfo> describe() {
    return byName.values().stream()
        .map(
            provider ->
                new ProviderInfo(
                    provider.name(), provider.type(), sources.propertiesOf(provider.name())))
        .toList();
  }

  Provider named(String name) {
    Provider provider = byName.get(name);
    if (provider == null) {
      throw new UnsupportedException("This installation has no provider '" + name + "'.");
    }
    return provider;
  }
}
