package dev.tarn.core.catalogs;

import dev.tarn.api.CatalogDefinition;
import dev.tarn.api.CatalogType;
import dev.tarn.api.error.InvalidArgumentException;
import dev.tarn.core.source.Connector;
import dev.tarn.core.source.ProviderInfo;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;

/** The providers that a new catalog can choose from. */
public final class InstalledProviders {
  /** Whatever their type, the catalogs of these hold every kind of object. */
  private static final List<ProviderInfo> NATIVE =
      List.of(
          new ProviderInfo(CatalogDefinition.NATIVE, CatalogType.RELATIONAL, List.of()),
          new ProviderInfo("fileset", CatalogType.FILESET, List.of()),
          new ProviderInfo("model", CatalogType.MODEL, List.of()));

  private final List<Connector> connectors;

  public InstalledProviders(List<Connector> connectors) {
    this.connectors = List.copyOf(connectors);
  }

  public List<ProviderInfo> all() {
    return Stream.concat(
            NATIVE.stream(),
            connectors.stream()
                .map(
                    connector ->
                        new ProviderInfo(
                            connector.name(), connector.type(), connector.properties())))
        .sorted(Comparator.comparing(ProviderInfo::name))
        .toList();
  }

  /** The name of the provider that a new catalog asks for. */
  String choose(CatalogDefinition catalog) {
    List<String> choices =
        Stream.concat(
                NATIVE.stream()
                    .filter(provider -> provider.type() == catalog.type())
                    .map(ProviderInfo::name),
                connectors.stream()
                    .filter(connector -> connector.type() == catalog.type())
                    .map(Connector::name))
            .sorted()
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
    return name;
  }
}
