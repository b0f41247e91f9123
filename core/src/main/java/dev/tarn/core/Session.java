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
import dev.tarn.api.job.Jobs;
import dev.tarn.api.model.Models;
import dev.tarn.api.policy.Policies;
import dev.tarn.api.spi.Commits;
import dev.tarn.api.spi.Document;
import dev.tarn.api.spi.JobClaims;
import dev.tarn.api.spi.SourceReads;
import dev.tarn.api.spi.Staging;
import dev.tarn.api.spi.Vacuums;
import dev.tarn.api.storage.AccessMode;
import dev.tarn.api.storage.StorageCredentials;
import dev.tarn.api.table.Partitions;
import dev.tarn.api.topic.Topics;
import dev.tarn.api.view.Views;
import dev.tarn.core.access.AccessRules;
import dev.tarn.core.access.Guard;
import dev.tarn.core.access.LocationGuard;
import dev.tarn.core.access.SecretKeyRules;
import dev.tarn.core.access.ViewRights;
import dev.tarn.core.access.VisibleLists;
import dev.tarn.core.backups.Backup;
import dev.tarn.core.backups.StoreTakeover;
import dev.tarn.core.catalogs.CatalogRules;
import dev.tarn.core.catalogs.MetalakeRules;
import dev.tarn.core.catalogs.NativeProvider;
import dev.tarn.core.catalogs.SchemaRules;
import dev.tarn.core.federation.Attachments;
import dev.tarn.core.federation.FederatedChangeLog;
import dev.tarn.core.federation.FederatedLookup;
import dev.tarn.core.federation.FederatedProvider;
import dev.tarn.core.filesets.FilesetRules;
import dev.tarn.core.functions.FunctionRules;
import dev.tarn.core.history.ActivityRules;
import dev.tarn.core.history.KeyedRequests;
import dev.tarn.core.jobs.JobRules;
import dev.tarn.core.leases.LeaseFolders;
import dev.tarn.core.leases.LeaseRules;
import dev.tarn.core.leases.ScanRules;
import dev.tarn.core.locations.CredentialRules;
import dev.tarn.core.locations.ExternalLocationRules;
import dev.tarn.core.members.ProvidedMemberRules;
import dev.tarn.core.members.StoredMemberRules;
import dev.tarn.core.migration.Destination;
import dev.tarn.core.migration.MigrationRules;
import dev.tarn.core.models.ModelRules;
import dev.tarn.core.objects.Caller;
import dev.tarn.core.objects.Node;
import dev.tarn.core.objects.Workspace;
import dev.tarn.core.policies.PolicyRules;
import dev.tarn.core.principals.PrincipalRules;
import dev.tarn.core.principals.TokenRules;
import dev.tarn.core.provider.Provider;
import dev.tarn.core.provider.TableDocuments;
import dev.tarn.core.provider.ViewDocuments;
import dev.tarn.core.search.Search;
import dev.tarn.core.source.ProviderInfo;
import dev.tarn.core.tables.CommitReports;
import dev.tarn.core.tables.MetastoreRules;
import dev.tarn.core.tables.PartitionRules;
import dev.tarn.core.tables.SourceReadRules;
import dev.tarn.core.tables.StagedTables;
import dev.tarn.core.tables.StagingRules;
import dev.tarn.core.tables.TableDocumentRules;
import dev.tarn.core.tables.TableRules;
import dev.tarn.core.tables.TableWriter;
import dev.tarn.core.tables.VacuumRules;
import dev.tarn.core.tags.TagRules;
import dev.tarn.core.topics.TopicRules;
import dev.tarn.core.trash.TrashRules;
import dev.tarn.core.views.ViewDocumentRules;
import dev.tarn.core.views.ViewRules;
import dev.tarn.storage.Location;
import java.io.OutputStream;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * A lakehouse as one caller uses it. This only wires the rules together, and holds no resources.
 */
public final class Session implements Tarn {
  private final Workspace workspace;
  private final Resources resources;
  private final Guard guard;
  private final LocationGuard locationGuard;
  private final VisibleLists lists;
  private final Attachments attachments;
  private final FederatedChangeLog changeLog;

  private final Runnable onClose;

  Session(Caller caller, Resources resources, Runnable onClose) {
    this.workspace = resources.workspace(caller);
    this.resources = resources;
    this.onClose = onClose;
    FederatedLookup lookup = new FederatedLookup(workspace, resources.sources());
    guard = new Guard(workspace, lookup, resources.filePolicy());
    locationGuard =
        new LocationGuard(
            workspace, guard, resources.formats(), resources.folders(), resources.sources());
    lists = new VisibleLists(workspace, guard);
    attachments = new Attachments(workspace, lookup);
    changeLog = new FederatedChangeLog(workspace);
  }

  @Override
  public Metalakes metalakes() {
    return new MetalakeRules(workspace, guard, resources.sources());
  }

  @Override
  public Catalogs catalogs() {
    return new CatalogRules(
        workspace, guard, locationGuard, lists, resources.installed(), resources.sources());
  }

  @Override
  public Schemas schemas() {
    return new SchemaRules(guard, locationGuard, lists, attachments, changeLog, this::providerOf);
  }

  @Override
  public TableRules tables() {
    return new TableRules(provided(), tags());
  }

  @Override
  public Views views() {
    return new ViewRules(provided());
  }

  @Override
  public Topics topics() {
    return new TopicRules(provided());
  }

  @Override
  public Partitions partitions() {
    return new PartitionRules(guard, locationGuard, this::providerOf, tables());
  }

  @Override
  public SourceReads sourceReads() {
    return new SourceReadRules(guard, this::providerOf);
  }

  @Override
  public Filesets filesets() {
    return new FilesetRules(stored(), locationGuard, resources.folders(), resources.ownership());
  }

  @Override
  public Functions functions() {
    return new FunctionRules(stored());
  }

  @Override
  public Models models() {
    return new ModelRules(stored(), resources.folders());
  }

  @Override
  public TagRules tags() {
    return new TagRules(stored(), attachments);
  }

  @Override
  public Policies policies() {
    return new PolicyRules(stored(), attachments, () -> resources.bell().ring());
  }

  @Override
  public Jobs jobs() {
    return new JobRules(workspace, guard, tables(), resources.bell());
  }

  @Override
  public JobClaims jobClaims() {
    return new JobRules(workspace, guard, tables(), resources.bell());
  }

  @Override
  public Principals users() {
    return new PrincipalRules(stored(), ObjectKind.USER);
  }

  @Override
  public Principals groups() {
    return new PrincipalRules(stored(), ObjectKind.GROUP);
  }

  @Override
  public Principals roles() {
    return new PrincipalRules(stored(), ObjectKind.ROLE);
  }

  @Override
  public Access access() {
    return new AccessRules(workspace, guard, attachments);
  }

  @Override
  public SecretKeys secretKeys() {
    return new SecretKeyRules(workspace, guard);
  }

  @Override
  public Tokens tokens() {
    return new TokenRules(workspace, guard);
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

      @Override
      public void report(Name table, UUID id) {
        new CommitReports(workspace, guard, changeLog, tables()).record(table, id);
      }

      private TableDocuments documentsOf(Name table) {
        return tableDocuments(tables().load(table).format());
      }
    };
  }

  @Override
  public Vacuums vacuums() {
    return new VacuumRules(
        workspace, guard, resources.formats(), resources.ownership(), resources.mirrorFolders());
  }

  public TableDocuments tableDocuments(String format) {
    return new TableDocumentRules(
        format,
        workspace,
        guard,
        locationGuard,
        lists,
        attachments,
        changeLog,
        this::providerOf,
        tables(),
        resources.formats(),
        resources.folders());
  }

  public ViewDocuments viewDocuments(String format) {
    return new ViewDocumentRules(
        format,
        guard,
        locationGuard,
        attachments,
        changeLog,
        this::providerOf,
        resources.formats());
  }

  @Override
  public Staging staging() {
    return new StagingRules(
        workspace,
        guard,
        locationGuard,
        tables(),
        tableWriter(),
        resources.purge(workspace),
        resources.formats(),
        resources.folders(),
        resources.locks());
  }

  /** Where managed tables go if nothing above them names a storage root. */
  public Location warehouse() {
    return resources.folders().warehouse();
  }

  /** The folder that a metastore's clients are told for a native schema. */
  public Location schemaFolder(Name schema) {
    guard.requireSee(ObjectKind.SCHEMA, schema);
    return resources.folders().ofSchema(workspace.tree().schema(schema));
  }

  public MetastoreRules metastore() {
    return new MetastoreRules(
        workspace,
        guard,
        tables(),
        resources.formats(),
        resources.folders(),
        resources.ownership());
  }

  public StagedTables stagedTables() {
    return new StagedTables(workspace);
  }

  public List<ProviderInfo> providers() {
    return resources.installed().all();
  }

  /**
   * Refuses a caller who may not give a new object this name, for work that comes before a create.
   */
  public void requireCreate(ObjectKind kind, Name name) {
    guard.requireCreate(kind, name);
  }

  /** Who owns an object that was loaded. A federated object has the owner that its source names. */
  public @Nullable String ownerOf(ObjectInfo loaded) {
    return new AccessRules(workspace, guard, attachments).ownerOf(loaded);
  }

  /** Refuses a caller who may not read a table's files, for an engine that asks before it does. */
  public void requireFiles(Name table) {
    requireFiles(table, AccessMode.READ);
  }

  public void requireFiles(Name table, AccessMode mode) {
    guard.requireFiles(ObjectKind.TABLE, table, mode);
  }

  /**
   * Whether this process, reading a table for the caller, must refuse the files that the table
   * names outside its folder.
   */
  public boolean isConfinedToTableFolders() {
    return guard.restricts();
  }

  /** A setting of a catalog in which the caller has just been given an object. */
  public Optional<String> catalogProperty(Name catalog, String key) {
    return Optional.ofNullable(
        workspace.tree().catalog(catalog).entry().body().properties().get(key));
  }

  public KeyedRequests keyedRequests() {
    return new KeyedRequests(workspace);
  }

  public ScanRules scans(String format) {
    return new ScanRules(
        guard, tableDocuments(format), leaseFolders(), resources.formats().documents(format));
  }

  public ViewRights viewRights() {
    return new ViewRights(workspace, guard);
  }

  public Caller caller() {
    return workspace.caller();
  }

  @Override
  public Activity activity() {
    return new ActivityRules(workspace, guard);
  }

  @Override
  public StorageCredentials credentials() {
    return new CredentialRules(stored());
  }

  @Override
  public ExternalLocationRules externalLocations() {
    return new ExternalLocationRules(stored(), resources.storage());
  }

  @Override
  public LeaseRules leases() {
    return new LeaseRules(
        workspace, leaseFolders(), resources.mirrorFolders(), resources.storage());
  }

  @Override
  public Trash trash() {
    return new TrashRules(
        workspace, guard, resources.purgePolicy(), resources.purge(workspace), externalLocations());
  }

  @Override
  public MigrationRules migration() {
    return new MigrationRules(
        guard,
        resources.sources().imports(),
        new Destination(
            workspace,
            resources.formats(),
            resources.folders(),
            resources.ownership(),
            resources.locks(),
            resources.mirrorFolders(),
            users(),
            tags(),
            partitions()));
  }

  @Override
  public List<Hit> search(String metalake, String text, int limit) {
    return new Search(workspace, guard, metalake, text).find(limit);
  }

  @Override
  public void backup(OutputStream out) {
    guard.requireAdministrator("make a backup");
    new Backup(workspace.store(), resources.formats(), resources.storage()).write(out, false);
  }

  @Override
  public void backupWithFiles(OutputStream out) {
    guard.requireAdministrator("make a backup");
    new Backup(workspace.store(), resources.formats(), resources.storage()).write(out, true);
  }

  @Override
  public Takeover takeOver() {
    guard.requireAdministrator("take over files");
    return new StoreTakeover(
            workspace,
            resources.restoredTables(workspace),
            resources.ownership(),
            resources.locks(),
            resources.mirrorFolders(),
            resources.storage())
        .run();
  }

  @Override
  public void close() {
    onClose.run();
  }

  Guard guard() {
    return guard;
  }

  private Provider providerOf(Name within) {
    Node catalog = workspace.tree().container(within.prefix(Math.min(2, within.size())));
    return catalog.isFederatedCatalog()
        ? new FederatedProvider(catalog, workspace, resources.sources())
        : new NativeProvider(
            catalog.name(),
            workspace,
            resources.formats(),
            resources.folders(),
            resources.ownership(),
            resources.locks(),
            resources.mirrorFolders(),
            resources.refresher(),
            tableWriter());
  }

  private LeaseFolders leaseFolders() {
    return new LeaseFolders(
        workspace,
        guard,
        locationGuard,
        this::providerOf,
        filesets(),
        models(),
        resources.folders(),
        resources.ownership());
  }

  private TableWriter tableWriter() {
    return new TableWriter(
        workspace, locationGuard, resources.formats(), resources.ownership(), resources.locks());
  }

  private ProvidedMemberRules.Parts provided() {
    return new ProvidedMemberRules.Parts(
        workspace, guard, locationGuard, lists, attachments, changeLog, this::providerOf);
  }

  private StoredMemberRules.Parts stored() {
    return new StoredMemberRules.Parts(workspace, guard, lists, this::providerOf);
  }
}
