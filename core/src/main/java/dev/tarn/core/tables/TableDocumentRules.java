package dev.tarn.core.tables;

import dev.tarn.api.Name;
import dev.tarn.api.ObjectKind;
import dev.tarn.api.ObjectRef;
import dev.tarn.api.Page;
import dev.tarn.api.PageRequest;
import dev.tarn.api.activity.Event;
import dev.tarn.api.error.InvalidArgumentException;
import dev.tarn.api.spi.Document;
import dev.tarn.core.access.Guard;
import dev.tarn.core.definitions.Names;
import dev.tarn.core.federation.Attachments;
import dev.tarn.core.objects.Node;
import dev.tarn.core.objects.Tree;
import dev.tarn.core.provider.Router;
import dev.tarn.core.provider.TableDocuments;
import dev.tarn.core.storage.Location;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** What holds for requests in a table format's own terms, whatever the provider. */
public record TableDocumentRules(Router router, String format) implements TableDocuments {
  @Override
  public Page<String> names(Name schema, PageRequest page) {
    return router
        .lists()
        .names(
            ObjectKind.TABLE,
            schema,
            page,
            each -> router.tableDocuments(schema, format).names(schema, each));
  }

  @Override
  public Document load(Name name) {
    router.guard().requireSee(ObjectKind.TABLE, name);
    return of(name).load(name);
  }

  @Override
  public boolean isMirrored(Name name) {
    router.guard().requireSee(ObjectKind.TABLE, name);
    return of(name).isMirrored(name);
  }

  @Override
  public Answer ask(Name name, String question) {
    router.guard().requireSee(ObjectKind.TABLE, name);
    return of(name).ask(name, question);
  }

  @Override
  public Document stage(Name name, String request) {
    authorize(new Request(name, true, request));
    return of(name).stage(name, request);
  }

  @Override
  public Document register(Name name, String file, boolean overwrite) {
    router.guard().requireCreate(ObjectKind.TABLE, name);
    if (overwrite && router.guard().restricts() && isTaken(name)) {
      router.guard().requireOwner(ObjectKind.TABLE, name);
    }
    requireMayRegister(router, name);
    router.places().requireAll(name, List.of(file), List::of);
    new Attachments(router).vacate(new ObjectRef(ObjectKind.TABLE, name));
    Document registered = of(name).register(name, file, overwrite);
    router.journal().record(Event.Action.CREATE, ObjectKind.TABLE, name);
    return registered;
  }

  @Override
  public List<Document> commit(List<Request> requests) {
    if (requests.isEmpty()) {
      throw new InvalidArgumentException("A transaction must change at least one table.");
    }
    Name first = requests.get(0).table();
    Set<Name> seen = new HashSet<>();
    for (Request request : requests) {
      Names.checkShape(ObjectKind.TABLE, request.table());
      if (!seen.add(request.table()) || !request.table().prefix(2).equals(first.prefix(2))) {
        throw new InvalidArgumentException(
            "A transaction takes each table once, and all from one catalog; %s breaks that."
                .formatted(request.table().display()));
      }
    }
    requests.forEach(this::authorize);
    Attachments attachments = new Attachments(router);
    List<Document> documents;
    // A federated catalog takes one table at a time.
    if (requests.get(0).creates()) {
      attachments.vacate(new ObjectRef(ObjectKind.TABLE, first));
      documents = of(first).commit(requests);
    } else {
      documents = attachments.committing(first, () -> of(first).commit(requests));
    }
    requests.stream()
        .filter(Request::creates)
        .forEach(request -> attachments.created(new ObjectRef(ObjectKind.TABLE, request.table())));
    requests.forEach(
        request ->
            router
                .journal()
                .record(
                    request.creates() ? Event.Action.CREATE : Event.Action.COMMIT,
                    ObjectKind.TABLE,
                    request.table()));
    return documents;
  }

  /**
   * Metadata that is adopted can name any place. Only in a native catalog does Tarn see which,
   * before it counts.
   */
  static void requireMayRegister(Router router, Name table) {
    if (router.isFederated(table)) {
      router.guard().requireAdministrator("register existing metadata in a federated catalog");
    }
  }

  private void authorize(Request request) {
    Guard guard = router.guard();
    if (!guard.restricts()) {
      return;
    }
    Name name = request.table();
    if (request.creates()) {
      guard.requireCreate(ObjectKind.TABLE, name);
    } else {
      guard.requireChange(ObjectKind.TABLE, name);
    }
    List<String> named = router.estate().formats().documents(format).locationsIn(request.text());
    router
        .places()
        .requireAll(
            name,
            named,
            () -> request.creates() ? staged(name, named) : new TableRules(router).folders(name));
  }

  /** The commit that ends a staged create names the folder that Tarn chose. */
  private List<Location> staged(Name table, List<String> named) {
    if (router.isFederated(table)) {
      return List.of();
    }
    Node schema = router.workspace().tree().schema(table.parent());
    return named.stream()
        .map(Location::parseLiteral)
        .filter(
            folder ->
                router
                    .estate()
                    .folders()
                    .managedIdAt(schema, folder)
                    .filter(
                        id ->
                            router.workspace().store().get(id).isEmpty()
                                || new StagedTables(router.workspace()).find(id).isPresent())
                    .isPresent())
        .limit(1)
        .toList();
  }

  private boolean isTaken(Name name) {
    Tree tree = router.workspace().tree();
    return router.isFederated(name)
        || tree.find(tree.schema(name.parent()), ObjectKind.TABLE, name.last()).isPresent();
  }

  private TableDocuments of(Name table) {
    Names.checkShape(ObjectKind.TABLE, table);
    return router.tableDocuments(table, format);
  }
}
