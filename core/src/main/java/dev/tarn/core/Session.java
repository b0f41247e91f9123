package dev.tarn.core;

import dev.tarn.api.Catalogs;
import dev.tarn.api.Metalakes;
import dev.tarn.api.Schemas;
import dev.tarn.api.Tarn;
import dev.tarn.api.table.Tables;
import dev.tarn.core.store.LoggedChange;
import java.util.List;

/** A lakehouse as one caller uses it. It holds nothing, so closing it does nothing. */
public final class Session implements Tarn {
  private final Workspace workspace;
  private final Router router;

  Session(Workspace workspace, Providers providers) {
    this.workspace = workspace;
    this.router = new Router(workspace, providers);
  }

  @Override
  public Metalakes metalakes() {
    return new MetalakeRules(workspace);
  }

  @Override
  public Catalogs catalogs() {
    return new CatalogRules(workspace, router.providers());
  }

  @Override
  public Schemas schemas() {
    return new SchemaRules(router);
  }

  @Override
  public Tables tables() {
    return new TableRules(router);
  }

  public Dropped dropped() {
    return new Dropped(workspace);
  }

  /** Up to {@code limit} changes after a position of the change log; 0 is before the first. */
  public List<LoggedChange.Positioned> changes(long after, int limit) {
    return workspace.store().changes(after, limit);
  }

  @Override
  public void close() {}
}
