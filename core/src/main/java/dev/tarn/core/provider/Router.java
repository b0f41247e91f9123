package dev.tarn.core.provider;

import dev.tarn.api.CatalogInfo;
import dev.tarn.api.Name;
import dev.tarn.api.ObjectKind;
import dev.tarn.api.Page;
import dev.tarn.api.Schemas;
import dev.tarn.api.table.Partitions;
import dev.tarn.api.table.Tables;
import dev.tarn.api.topic.Topics;
import dev.tarn.api.view.Views;
import dev.tarn.core.access.Guard;
import dev.tarn.core.access.LocationGuard;
import dev.tarn.core.access.VisibleLists;
import dev.tarn.core.catalogs.CatalogRules;
import dev.tarn.core.federation.FederatedChangeLog;
import dev.tarn.core.files.Estate;
import dev.tarn.core.objects.FederatedIds;
import dev.tarn.core.objects.Node;
import dev.tarn.core.objects.Tree;
import dev.tarn.core.objects.Workspace;
import java.util.UUID;
import java.util.function.BiFunction;

/** Hands an operation on a catalog's contents to that catalog's provider. */
public record Router(Workspace workspace, Providers providers, Estate estate) {
  public Guard guard() {
    return new Guard(this);
  }

  public LocationGuard places() {
    return new LocationGuard(this);
  }

  public FederatedChangeLog journal() {
    return new FederatedChangeLog(this);
  }

  public VisibleLists lists() {
    return new VisibleLists(this);
  }

  public Schemas schemas(Name within) {
    return route(within, (provider, catalog) -> provider.schemas(workspace.caller(), catalog));
  }

  public Tables tables(Name within) {
    return route(within, (provider, catalog) -> provider.tables(workspace.caller(), catalog));
  }

  public Views views(Name within) {
    return route(within, (provider, catalog) -> provider.views(workspace.caller(), catalog));
  }

  /** The tables of the catalog that an id belongs to. */
  public Tables tables(UUID id) {
    Tree tree = workspace.tree();
    if (!FederatedIds.isDerived(id)) {
      return tables(tree.byId(ObjectKind.TABLE, id).name());
    }
    return Page.<Node>all(page -> tree.page(null, ObjectKind.METALAKE, page, node -> node)).stream()
        .flatMap(
            metalake ->
                Page.<Node>all(page -> tree.page(metalake, ObjectKind.CATALOG, page, node -> node))
                    .stream())
        .filter(catalog -> FederatedIds.mayBeIn(id, catalog.id()))
        .findFirst()
        .map(catalog -> tables(catalog.name()))
        .orElseThrow(() -> Tree.noSuchId(ObjectKind.TABLE, id));
  }

  public Topics topics(Name within) {
    return route(within, (provider, catalog) -> provider.topics(workspace.caller(), catalog));
  }

  public Partitions partitions(Name within) {
    return route(within, (provider, catalog) -> provider.partitions(workspace.caller(), catalog));
  }

  public TableDocuments tableDocuments(Name within, String format) {
    return route(
        within,
        (provider, catalog) -> provider.tableDocuments(workspace.caller(), catalog, format));
  }

  public ViewDocuments viewDocuments(Name within, String format) {
    return route(
        within, (provider, catalog) -> provider.viewDocuments(workspace.caller(), catalog, format));
  }

  /** Whether a name lies in a federated catalog. */
  public boolean isFederated(Name within) {
    return CatalogRules.describe(workspace.tree().container(within.prefix(2))).federated();
  }

  private <T> T route(Name name, BiFunction<Provider, CatalogInfo, T> operations) {
    CatalogInfo catalog =
        CatalogRules.describe(workspace.tree().container(name.prefix(Math.min(2, name.size()))));
    return operations.apply(providers.named(catalog.provider()), catalog);
  }
}
