package dev.tarn.core.tables;

import dev.tarn.api.Name;
import dev.tarn.api.ObjectKind;
import dev.tarn.api.error.ConflictException;
import dev.tarn.api.error.InvalidArgumentException;
import dev.tarn.api.error.TarnException;
import dev.tarn.api.error.UnsupportedException;
import dev.tarn.api.spi.Staging;
import dev.tarn.api.table.TableDefinition;
import dev.tarn.api.table.TableInfo;
import dev.tarn.core.access.Guard;
import dev.tarn.core.access.LocationGuard;
import dev.tarn.core.files.Folders;
import dev.tarn.core.files.StagedFiles;
import dev.tarn.core.format.DocumentFormat;
import dev.tarn.core.format.Draft;
import dev.tarn.core.format.Formats;
import dev.tarn.core.format.Placement;
import dev.tarn.core.format.TableFormat;
import dev.tarn.core.format.TableState;
import dev.tarn.core.objects.NameLocks;
import dev.tarn.core.objects.Node;
import dev.tarn.core.objects.Workspace;
import dev.tarn.core.store.Entry;
import dev.tarn.core.store.body.TableBody;
import dev.tarn.core.trash.Purge;
import dev.tarn.storage.Location;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * Tables that are created together with their rows. Each waits among the {@link StagedTables} while
 * its client writes. One at a location of the user's claims no folder, so that a client that died
 * blocks nobody.
 */
public final class StagingRules implements Staging {
  private final Workspace workspace;
  private final Guard guard;
  private final LocationGuard locationGuard;
  private final TableRules tables;
  private final TableWriter writer;
  private final Purge purge;
  private final Formats formats;
  private final Folders folders;
  private final NameLocks locks;
  private final StagedFiles files;

  public StagingRules(
      Workspace workspace,
      Guard guard,
      LocationGuard locationGuard,
      TableRules tables,
      TableWriter writer,
      Purge purge,
      Formats formats,
      Folders folders,
      NameLocks locks) {
    this.workspace = workspace;
    this.guard = guard;
    this.locationGuard = locationGuard;
    this.tables = tables;
    this.writer = writer;
    this.purge = purge;
    this.formats = formats;
    this.folders = folders;
    this.locks = locks;
    this.files = new StagedFiles(folders.storage(), formats);
  }

  @Override
  public Staged stage(Name name, TableDefinition definition) {
    guard.requireCreate(ObjectKind.TABLE, name);
    if (workspace.tree().isFederated(name)) {
      throw new UnsupportedException(
          "%s cannot be staged, for its catalog is federated. Create it, and then write to it."
              .formatted(name.display()));
    }
    tables.check(name, definition);
    return locks.holding(
        List.of(workspace.tree().slotOf(ObjectKind.TABLE, name)),
        () -> stageAlone(name, definition));
  }

  @Override
  public void check(Name name, UUID id) {
    guard.requireCreate(ObjectKind.TABLE, name);
    writer.check(plan(name, id, null));
  }

  @Override
  public TableInfo publish(Name name, UUID id, @Nullable String request) {
    guard.requireCreate(ObjectKind.TABLE, name);
    return writer.write(List.of(name), () -> plan(name, id, request)).asTable();
  }

  @Override
  public void discard(Name name, UUID id) {
    guard.requireCreate(ObjectKind.TABLE, name);
    find(name, id).ifPresent(staged -> purge(staged.entry()));
  }

  private Staged stageAlone(Name name, TableDefinition definition) {
    Node schema = workspace.tree().requireFree(ObjectKind.TABLE, name);
    TableFormat format = formats.table(definition.format());
    String chosen = definition.location();
    Placement placement =
        chosen == null
            ? folders.placeTable(schema)
            : new Placement(UUID.randomUUID(), Location.parse(chosen));
    Optional<String> leftOver =
        chosen == null ? Optional.empty() : abandonEarlierTries(placement.folder());
    boolean empty = chosen != null && files.isEmpty(placement.folder());
    Draft draft =
        format.create(definition.withLocation(placement.folder().toString()), placement.folder());
    TablePlan plan = TablePlan.creating(folders, placement.id(), chosen == null, name, draft);
    writer.check(plan);

    TableBody body =
        chosen == null ? plan.body() : new TableBody(draft.state(), false, List.of(), null);
    Node staged =
        workspace.edit(
            edit ->
                edit.stage(placement.id(), edit.tree().schema(name.parent()), name.last(), body));
    try {
      TableState written = draft.write();
      TableState state =
          StagedFiles.marked(
              written, empty ? files.list(placement.folder()) : leftOver.orElse(null));
      return new Staged(
          workspace
              .edit(
                  edit ->
                      edit.note(
                          edit.reread(placement.id())
                              .filter(node -> node.entry().version() == staged.entry().version())
                              .orElseThrow(() -> gone(name)),
                          body.withState(state)))
              .asTable(),
          format instanceof DocumentFormat documents ? documents.document(written) : null,
          leftOver.isPresent());
    } catch (TarnException refusal) {
      try {
        workspace.store().get(placement.id()).ifPresent(this::purge);
      } catch (TarnException e) {
        refusal.addSuppressed(e);
      }
      throw refusal;
    }
  }

  /**
   * Purges what is staged at a location. If a table that one of those began had to stay, this
   * returns its first files.
   */
  private Optional<String> abandonEarlierTries(Location folder) {
    Location canonical = folders.storage().canonical(folder);
    List<Entry> earlier =
        workspace.store().inState(Entry.State.STAGED).stream()
            .filter(
                entry ->
                    entry.body() instanceof TableBody table
                        && !table.managed()
                        && folders.storage().canonical(table.location()).equals(canonical))
            .toList();
    earlier.forEach(this::purge);
    return earlier.stream()
        .flatMap(entry -> Optional.ofNullable(StagedFiles.firstFiles(entry)).stream())
        .filter(firstFiles -> files.holds(folder, firstFiles))
        // One that was registered since may have got rows of its own.
        .filter(firstFiles -> workspace.store().overlapping(canonical).isEmpty())
        .findFirst();
  }

  private TablePlan plan(Name name, UUID id, @Nullable String request) {
    workspace.tree().requireFree(ObjectKind.TABLE, name);
    TableBody body = find(name, id).orElseThrow(() -> gone(name)).body(TableBody.class);
    TableState staged = StagedFiles.marked(body.state(), null);
    TableState state =
        formats.table(body.variant()).refresh(staged, body.location()).orElse(staged);
    Draft draft =
        request == null ? Draft.of(state) : firstCommit(name, body.withState(state), request);
    return TablePlan.creating(folders, id, body.managed(), name, draft).redeeming();
  }

  private Draft firstCommit(Name name, TableBody table, String request) {
    DocumentFormat format = formats.documents(table.variant());
    locationGuard.requireAll(name, format.locationsIn(request), () -> List.of(table.location()));
    Draft draft = format.commit(table.state(), request);
    if (draft.commitsItself() || !TablePlan.locationOf(draft).equals(table.location())) {
      throw new InvalidArgumentException(
          "The staged table %s does not take this commit. Publish it first."
              .formatted(name.display()));
    }
    return draft;
  }

  /** A table that an engine has staged has no columns yet, and is that engine's to create. */
  private Optional<Node> find(Name name, UUID id) {
    return new StagedTables(workspace)
        .node(id)
        .filter(
            staged ->
                staged.name().equals(name)
                    && !staged.body(TableBody.class).state().definition().columns().isEmpty());
  }

  private void purge(Entry staged) {
    purge.purge(staged, () -> false, folder -> {});
  }

  private static ConflictException gone(Name name) {
    return new ConflictException(
        "%s was not created: another load has taken its location, or its schema has gone. Try again."
            .formatted(name.display()));
  }
}
