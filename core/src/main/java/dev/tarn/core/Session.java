package dev.tarn.core;

import dev.tarn.api.Catalogs;
import dev.tarn.api.Metalakes;
import dev.tarn.api.Name;
import dev.tarn.api.ObjectInfo;
import dev.tarn.api.ObjectKind;
import dev.tarn.api.Schemas;
import dev.tarn.api.Tarn;
import dev.tarn.api.access.Access;
import dev.tarn.api.access.Principals;
import dev.tarn.api.access.SecretKeys;
import dev.tarn.api.access.Tokens;
import dev.tarn.api.activity.Activity;
import dev.tarn.api.activity.Hit;
import dev.tarn.api.activity.Takeover;
import dev.tarn.api.activity.Trash;
import dev.tarn.api.fileset.Filesets;
import dev.tarn.api.function.Functions;
import dev.tarn.api.model.Models;
import dev.tarn.api.spi.Commits;
import dev.tarn.api.spi.Document;
import dev.tarn.api.spi.Staging;
import dev.tarn.api.storage.ExternalLocations;
import dev.tarn.api.storage.StorageCredentials;
import dev.tarn.api.table.Partitions;
import dev.tarn.api.table.Tables;
import dev.tarn.api.tag.Tags;
import dev.tarn.api.topic.Topics;
import dev.tarn.api.view.Views;
import dev.tarn.core.access.AccessRules;
import dev.tarn.core.access.SecretKeyRules;
import dev.tarn.core.backups.Backup;
import dev.tarn.core.backups.StoreTakeover;
import dev.tarn.core.catalogs.CatalogRules;
import dev.tarn.core.catalogs.MetalakeRules;
import dev.tarn.core.catalogs.SchemaRules;
import dev.tarn.core.filesets.FilesetRules;
import dev.tarn.core.functions.FunctionRules;
import dev.tarn.core.history.ActivityRules;
import dev.tarn.core.leases.LeaseRules;
import dev.tarn.core.locations.CredentialRules;
import dev.tarn.core.locations.ExternalLocationRules;
import dev.tarn.core.models.ModelRules;
import dev.tarn.core.objects.Caller;
import dev.tarn.core.objects.Workspace;
import dev.tarn.core.principals.PrincipalRules;
import dev.tarn.core.principals.TokenRules;
import dev.tarn.core.provider.Router;
import dev.tarn.core.provider.TableDocuments;
import dev.tarn.core.provider.ViewDocuments;
import dev.tarn.core.search.Search;
import dev.tarn.core.source.ProviderInfo;
import dev.tarn.core.storage.Location;
import dev.tarn.core.tables.PartitionRules;
import dev.tarn.core.tables.StagedTables;
import dev.tarn.core.tables.StagingRules;
import dev.tarn.core.tables.TableDocumentRules;
import dev.tarn.core.tables.TableRules;
import dev.tarn.core.tags.TagRules;
import dev.tarn.core.topics.TopicRules;
import dev.tarn.core.trash.TrashRules;
import dev.tarn.core.views.ViewDocumentRules;
import dev.tarn.core.views.ViewRules;
import java.io.OutputStream;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A lakehouse as one caller uses it. It holds nothing itself. */
public final class Session implements Tarn {
  private final Workspace workspace;
  private final Router router;

  private final Runnable onClose;

  Session(Router router, Runnable onClose) {
    this.workspace = router.workspace();
    this.router = router;
    this.onClose = onClose;
  }

  @Override
  public Metalakes metalakes() {
    return new MetalakeRules(router);
  }

  @Override
  public Catalogs catalogs() {
    return new CatalogRules(router);
  }

  @Override
  public Schemas schemas() {
    return new SchemaRules(router);
  }

  @Override
  public Tables tables() {
    return new TableRules(router);
  }

  @Override
  public Views views() {
    return new ViewRules(router);
  }

  @Override
  public Topics topics() {
    return new TopicRules(router);
  }

  @Override
  public Partitions partitions() {
    return new PartitionRules(router);
  }

  @Override
  public Filesets filesets() {
    return new FilesetRules(router);
  }

  @Override
  public Functions functions() {
    return new FunctionRules(router);
  }

  @Override
  public Models models() {
    return new ModelRules(router);
  }

  @Override
  public Tags tags() {
    return new TagRules(router);
  }

  @Override
  public Principals users() {
    return new PrincipalRules(router, ObjectKind.USER);
  }

  @Override
  public Principals groups() {
    return new PrincipalRules(router, ObjectKind.GROUP);
  }

  @Override
  public Principals roles() {
    return new PrincipalRules(router, ObjectKind.ROLE);
  }

  @Override
  public Access access() {
    return new AccessRules(router);
  }

  @Override
  public SecretKeys secretKeys() {
    return new SecretKeyRules(router);
  }

  @Override
  public Tokens tokens() {
    return new TokenRules(router);
  }

  @Override
  public Commits commits() {
    return new Commits() {
      @Override
      public Document load(Name table) {
        return documentsOf(table).load(table);
      }

      @Override
      public Document commit(Name table, String request) {
        return documentsOf(table)
            .commit(List.of(new TableDocuments.Request(table, false, request)))
            .get(0);
      }

      private TableDocuments documentsOf(Name table) {
        return tableDocuments(tables().load(table).format());
      }
    };
  }

  public TableDocuments tableDocuments(String format) {
    return new TableDocumentRules(router, format);
  }

  public ViewDocuments viewDocuments(String format) {
    return new ViewDocumentRules(router, format);
  }

  @Override
  public Staging staging() {
    return new StagingRules(router);
  }

  /** Where managed tables go if nothing above them names a storage root. */
  public Location warehouse() {
    return router.estate().folders().warehouse();
  }

  public StagedTables stagedTables() {
    return new StagedTables(workspace);
  }

  public List<ProviderInfo> providers() {
    return router.providers().describe();
  }

  /**
   * Refuses a caller who may not give a new object this name, for work that comes before a create.
   */
  public void requireCreate(ObjectKind kind, Name name) {
    router.guard().requireCreate(kind, name);
  }

  /** Who owns an object that was loaded. A federated object has the owner that its source names. */
  public @Nullable String ownerOf(ObjectInfo loaded) {
    return new AccessRules(router).ownerOf(loaded);
  }

  public Caller caller() {
    return workspace.caller();
  }

  @Override
  public Activity activity() {
    return new ActivityRules(router);
  }

  @Override
  public StorageCredentials credentials() {
    return new CredentialRules(router);
  }

  @Override
  public ExternalLocations externalLocations() {
    return new ExternalLocationRules(router);
  }

  @Override
  public LeaseRules leases() {
    return new LeaseRules(router);
  }

  @Override
  public Trash trash() {
    return new TrashRules(router);
  }

  @Override
  public List<Hit> search(String metalake, String text, int limit) {
    return new Search(router, metalake, text).find(limit);
  }

  @Override
  public void backup(OutputStream out) {
    router.guard().requireAdministrator("make a backup");
    new Backup(router.estate(), workspace.store()).write(out, false);
  }

  @Override
  public void backupWithFiles(OutputStream out) {
    router.guard().requireAdministrator("make a backup");
    new Backup(router.estate(), workspace.store()).write(out, true);
  }

  @Override
  public Takeover takeOver() {
    router.guard().requireAdministrator("take over files");
    return new StoreTakeover(workspace, router.estate()).run();
  }

  @Override
  public void close() {
    onClose.run();
  }
}
