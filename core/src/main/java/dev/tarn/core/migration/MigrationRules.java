package dev.tarn.core.migration;

import static java.util.Objects.requireNonNull;

import dev.tarn.api.Name;
import dev.tarn.api.ObjectKind;
import dev.tarn.api.error.InvalidArgumentException;
import dev.tarn.api.migration.ImportReport;
import dev.tarn.api.migration.ImportRequest;
import dev.tarn.api.migration.Migration;
import dev.tarn.api.migration.SourceKind;
import dev.tarn.api.spi.Document;
import dev.tarn.api.table.TableDefinition;
import dev.tarn.core.access.Guard;
import dev.tarn.core.definitions.Names;
import dev.tarn.core.federation.CatalogSecrets;
import dev.tarn.core.federation.Redactor;
import dev.tarn.core.format.DocumentFormat;
import dev.tarn.core.objects.Node;
import dev.tarn.core.objects.Tree;
import dev.tarn.core.source.imports.ImportSource;
import dev.tarn.core.source.imports.ImportSources;
import dev.tarn.core.store.SecretProperties;
import dev.tarn.core.store.Slot;
import dev.tarn.core.store.body.CatalogBody;
import dev.tarn.core.store.body.ReceiptBody;
import dev.tarn.storage.Location;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;

/** Opens the source of an import, for a caller who may have the server do that. */
public final class MigrationRules implements Migration {

  private final Guard guard;
  private final ImportSources sources;
  private final Destination destination;

  public MigrationRules(Guard guard, ImportSources sources, Destination destination) {
    this.guard = guard;
    this.sources = sources;
    this.destination = destination;
  }

  @Override
  public ImportReport importFrom(ImportRequest request, Consumer<ImportReport.Item> progress) {
    guard.requireAdministrator("import a catalog");
    Names.checkShape(ObjectKind.CATALOG, request.into());
    Names.checkNew(ObjectKind.CATALOG, request.into().last());
    Node metalake =
        Tree.inUse(destination.workspace().tree().metalake(request.into().parent().last()));
    Optional<CatalogBody> registered = registered(metalake, request);
    Map<String, String> properties = new HashMap<>();
    registered.map(CatalogSecrets::revealed).ifPresent(properties::putAll);
    properties.putAll(request.properties());
    Map<String, String> secrets = new HashMap<>(properties);
    secrets.put("source", request.source());
    Reporter reporter = new Reporter(new Redactor(secrets), progress);
    return destination
        .locks()
        .holding(
            List.of(new Slot(metalake.id(), "import", request.into().last())),
            () -> {
              try (ImportSource source =
                  reporter.require(
                      () ->
                          registered.isPresent()
                              ? sources.of(registered.get().provider(), properties)
                              : sources.at(request.source(), request.kind(), properties))) {
                new Import(destination, source, request, metalake, reporter).run();
                return reporter.report();
              }
            });
  }

  @Override
  public String unregister(Name table) {
    Unregistration.Left left = new Unregistration(guard, destination).run(table, null);
    return left.document() == null
        ? left.folder().toString()
        : requireNonNull(left.document().file());
  }

  /** Unregisters a table of one format, and gives its last metadata. */
  public Document unregister(Name table, String format) {
    return requireNonNull(new Unregistration(guard, destination).run(table, format).document());
  }

  /**
   * The metadata that an earlier request of the caller's was given when it unregistered a table.
   */
  public Document unregistered(ReceiptBody receipt, String format) {
    Location file = Location.parseLiteral(requireNonNull(receipt.answer()));
    DocumentFormat documents = destination.formats().documents(format);
    return documents.document(documents.register(TableDefinition.of(format, List.of()), file));
  }

  private Optional<CatalogBody> registered(Node metalake, ImportRequest request) {
    String source = request.source();
    if (request.kind() == null
        ? source.startsWith("/") || source.contains(":")
        : request.kind() != SourceKind.CATALOG) {
      return Optional.empty();
    }
    Node catalog =
        destination
            .workspace()
            .tree()
            .find(metalake, ObjectKind.CATALOG, source)
            .orElseThrow(
                () ->
                    new InvalidArgumentException(
                        "'%s' is not a catalog. Give a federated catalog, an absolute path, or a URL such as thrift://localhost:9083."
                            .formatted(SecretProperties.masked(source))));
    if (!catalog.isFederatedCatalog()) {
      throw new InvalidArgumentException(
          catalog.title()
              + " is native, and a table can be in only one native catalog. Import from a federated one.");
    }
    return Optional.of(Tree.inUse(catalog).body(CatalogBody.class));
  }
}
