package dev.tarn.core.tables;

import dev.tarn.api.Name;
import dev.tarn.api.ObjectKind;
import dev.tarn.api.Page;
import dev.tarn.api.PageRequest;
import dev.tarn.api.error.NotFoundException;
import dev.tarn.api.error.OutcomeUnknownException;
import dev.tarn.api.error.TarnException;
import dev.tarn.api.spi.Document;
import dev.tarn.api.table.TableDefinition;
import dev.tarn.core.files.FileOwnership;
import dev.tarn.core.files.Folders;
import dev.tarn.core.files.MirrorFolders;
import dev.tarn.core.format.DocumentFormat;
import dev.tarn.core.format.Draft;
import dev.tarn.core.format.Formats;
import dev.tarn.core.format.Placement;
import dev.tarn.core.format.StagingFormat;
import dev.tarn.core.format.TableState;
import dev.tarn.core.format.WatchedTable;
import dev.tarn.core.objects.FolderClaims;
import dev.tarn.core.objects.Node;
import dev.tarn.core.objects.Tree;
import dev.tarn.core.objects.Workspace;
import dev.tarn.core.provider.TableDocuments;
import dev.tarn.core.store.body.TableBody;
import dev.tarn.storage.Location;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.stream.IntStream;

/** The tables of one format that Tarn's store holds, in that format's own terms. */
public final class NativeTableDocuments implements TableDocuments {
  private final Workspace workspace;
  private final String format;
  private final Formats formats;
  private final Folders folders;
  private final FileOwnership ownership;
  private final TableRefresher refresher;
  private final TableWriter writer;
  private final MirroredTables mirrors;

  public NativeTableDocuments(
      Workspace workspace,
      String format,
      Formats formats,
      Folders folders,
      FileOwnership ownership,
      TableRefresher refresher,
      TableWriter writer,
      MirrorFolders mirrorFolders) {
    this.workspace = workspace;
    this.format = format;
    this.formats = formats;
    this.folders = folders;
    this.ownership = ownership;
    this.refresher = refresher;
    this.writer = writer;
    this.mirrors = new MirroredTables(format, formats, mirrorFolders);
  }

  @Override
  public Page<String> names(Name schema, PageRequest page) {
    Tree tree = workspace.tree();
    return mirrors.names(tree, tree.schema(schema), page);
  }

  @Override
  public Document load(Name name) {
    Node table = workspace.tree().member(ObjectKind.TABLE, name);
    if (mirrors.shows(table)) {
      return mirrors.document(refresher.current(table), () -> latestState(table));
    }
    TableBody body = current(table).body(TableBody.class);
    return watch(body).document(() -> ownership.holds(body));
  }

  private TableState latestState(Node table) {
    workspace.store().peers().await();
    Node latest = workspace.tree().byId(ObjectKind.TABLE, table.id());
    return refresher.current(latest).body(TableBody.class).state();
  }

  @Override
  public boolean isMirrored(Name name) {
    return mirrors.shows(workspace.tree().member(ObjectKind.TABLE, name));
  }

  @Override
  public Answer ask(Name name, String question) {
    Node table = find(name);
    return new Answer(table.asTable(), watch(table.body(TableBody.class)).answer(question));
  }

  @Override
  public Document stage(Name name, String request) {
    Node schema = workspace.tree().requireFree(ObjectKind.TABLE, name);
    Placement placement = folders.placeTable(schema);
    if (documents() instanceof StagingFormat) {
      new StagedTables(workspace).add(name, format, placement, folders.claims(placement.folder()));
      return documents().stage(request, placement);
    }
    // The client is about to write files there, and would learn only at its commit that it may not.
    TablePlan plan = creating(schema, name, documents().create(request, placement));
    FolderClaims.requireFree(workspace.store(), workspace.caller(), plan.id(), plan.body());
    if (plan.id().equals(placement.id())) {
      // So the files go, if the client never commits.
      new StagedTables(workspace).add(name, format, placement, plan.body().claims());
    }
    return documents().stage(request, placement);
  }

  @Override
  public Document register(Name name, String file, boolean overwrite) {
    Location location = Location.parseLiteral(file);
    TableDefinition declared =
        TableDefinition.of(format, List.of()).withLocation(location.toString());
    return document(
        writer.write(
            List.of(name),
            () -> {
              Tree tree = workspace.tree();
              Optional<Node> replaced =
                  tree.find(tree.schema(name.parent()), ObjectKind.TABLE, name.last())
                      .filter(table -> overwrite && isOurs(table));
              if (replaced.isEmpty()) {
                tree.requireFree(ObjectKind.TABLE, name);
              }
              Draft draft = Draft.of(documents().register(declared, location));
              // The client may just have made the folders of the metadata and of the table too.
              folders.storage().sync(location, 3);
              return replaced
                  .map(table -> TablePlan.changing(folders, table, name, draft))
                  .orElseGet(
                      () -> TablePlan.creating(folders, UUID.randomUUID(), false, name, draft));
            }));
  }

  @Override
  public void swap(Name name, String expected, String file) {
    writer.write(
        List.of(name),
        () -> {
          Node table = find(name);
          TableState state = table.body(TableBody.class).state();
          Draft draft = documents().swap(state, expected, file).orElse(null);
          if (draft == null) {
            return TablePlan.changing(folders, table, name, Draft.of(state));
          }
          folders.storage().sync(Location.parseLiteral(file), 1);
          return TablePlan.changing(folders, table, name, draft);
        });
  }

  @Override
  public List<Document> commit(List<Request> requests) {
    List<TablePlan> plans = new ArrayList<>();
    List<Node> tables =
        writer.writeAll(
            requests.stream().map(Request::table).toList(),
            () -> {
              requests.forEach(request -> plans.add(plan(request)));
              return plans;
            });
    try {
      return IntStream.range(0, tables.size())
          .mapToObj(
              i ->
                  plans
                      .get(i)
                      .draft()
                      .receipt()
                      .map(text -> new Document(null, text))
                      .orElseGet(() -> document(tables.get(i))))
          .toList();
    } catch (TarnException e) {
      throw new OutcomeUnknownException(
          "The commit is made, but cannot be read back: " + e.getMessage(), e);
    }
  }

  private TablePlan plan(Request request) {
    Name name = request.table();
    if (request.creates()) {
      Node schema = workspace.tree().requireFree(ObjectKind.TABLE, name);
      return creating(schema, name, documents().create(request.text(), folders.placeTable(schema)));
    }
    Node table = find(name);
    if (request.id() != null && !request.id().equals(table.id())) {
      throw new NotFoundException(
          ObjectKind.TABLE,
          name,
          table.title() + " was dropped, and its name is now another table's.");
    }
    TablePlan plan =
        TablePlan.changing(
            folders,
            table,
            name,
            documents().commit(table.body(TableBody.class).state(), request.text()));
    return documents().isFollowUp(request.text()) ? plan.followingUp() : plan;
  }

  /**
   * Unless its format says so, a table is known to be managed by lying in the folder that Tarn
   * chose.
   */
  private TablePlan creating(Node schema, Name name, Draft draft) {
    if (documents() instanceof StagingFormat staging) {
      Optional<UUID> id = staging.stagedId(draft.state());
      return TablePlan.creating(
          folders, id.orElseGet(UUID::randomUUID), id.isPresent(), name, draft);
    }
    Optional<UUID> placement = folders.managedIdAt(schema, TablePlan.locationOf(draft));
    if (placement.flatMap(new StagedTables(workspace)::node).isPresent()) {
      return TablePlan.creating(folders, placement.orElseThrow(), true, name, draft).redeeming();
    }
    Optional<UUID> unused = placement.filter(id -> workspace.store().get(id).isEmpty());
    return TablePlan.creating(
        folders, unused.orElseGet(UUID::randomUUID), unused.isPresent(), name, draft);
  }

  private Node find(Name name) {
    Node table = workspace.tree().member(ObjectKind.TABLE, name);
    if (mirrors.shows(table)) {
      throw TableDocuments.readOnly(name, table.entry().body().variant());
    }
    return current(table);
  }

  private Node current(Node table) {
    if (!isOurs(table)) {
      throw new NotFoundException(
          ObjectKind.TABLE,
          table.name(),
          "%s has the format %s, not %s."
              .formatted(table.title(), table.entry().body().variant(), format));
    }
    return watch(table.body(TableBody.class)).documentNeedsFiles()
        ? refresher.current(table)
        : refresher.currentIfReadable(table);
  }

  private boolean isOurs(Node table) {
    return table.entry().body().variant().equals(format);
  }

  private Document document(Node table) {
    TableBody body = table.body(TableBody.class);
    Document document = documents().document(body.state());
    return body.heldBySource() || ownership.isBorrowed(body)
        ? documents().protecting(document)
        : document;
  }

  private DocumentFormat documents() {
    return formats.documents(format);
  }

  private WatchedTable watch(TableBody body) {
    return formats.watch(body.state(), body.location());
  }
}
