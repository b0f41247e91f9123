package dev.tarn.core;

import dev.tarn.api.Change;
import dev.tarn.api.ColumnChange;
import dev.tarn.api.Name;
import dev.tarn.api.ObjectKind;
import dev.tarn.api.ObjectRef;
import dev.tarn.api.PageRequest;
import dev.tarn.api.TableChange;
import dev.tarn.api.error.AlreadyExistsException;
import dev.tarn.api.error.InvalidArgumentException;
import dev.tarn.api.error.NotFoundException;
import dev.tarn.api.error.NotInUseException;
import dev.tarn.api.error.SourceException;
import dev.tarn.api.tag.TagDefinition;
import dev.tarn.api.tag.TagInfo;
import dev.tarn.api.tag.Tags;
import dev.tarn.api.type.Column;
import dev.tarn.core.store.Body;
import dev.tarn.core.store.Body.Tagging.Mark;
import dev.tarn.core.store.Entry;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The operations on tags. A mark names its tag by id, so it follows a rename, and lies dormant
 * while the tag is dropped.
 */
final class TagRules extends StoredMembers<TagDefinition, TagInfo, Change> implements Tags {
  private static final Set<ObjectKind> TAGGABLE =
      EnumSet.of(
          ObjectKind.CATALOG,
          ObjectKind.SCHEMA,
          ObjectKind.TABLE,
          ObjectKind.VIEW,
          ObjectKind.TOPIC,
          ObjectKind.FILESET,
          ObjectKind.FUNCTION,
          ObjectKind.MODEL);

  private final Attachments attachments;

  TagRules(Router router) {
    super(router, ObjectKind.TAG);
    this.attachments = new Attachments(router);
  }

  /** An object, or one of its columns. */
  private record Target(Site site, @Nullable Column column) {
    boolean bears(Mark mark) {
      if (column == null || mark.column() == null) {
        return column == null && mark.column() == null;
      }
      // A field id outlives a rename by any writer, and is not given to a later column of the name.
      return (mark.columnId() != Column.NO_ID && column.id() != Column.NO_ID)
          ? mark.columnId() == column.id()
          : mark.column().equals(column.name());
    }

    Mark mark(UUID tag) {
      return column == null
          ? new Mark(tag, null, Column.NO_ID)
          : new Mark(tag, column.name(), column.id());
    }
  }

  @Override
  public List<Applied> of(ObjectRef object) {
    return of(target(object));
  }

  @Override
  public List<Applied> apply(ObjectRef object, List<String> add, List<String> remove) {
    Target target = target(object);
    Site site = target.site();
    Name lake = object.name().prefix(1);
    Stream.concat(add.stream(), remove.stream())
        .forEach(tag -> router.guard().requireSee(kind, lake.child(tag)));
    workspace.edit(
        edit -> {
          Node metalake = edit.tree().metalake(object.name().parts().get(0));
          List<Mark> marks = new ArrayList<>(site.marks(edit.tree()));
          marks.removeIf(mark -> edit.store().get(mark.tag()).isEmpty());
          for (String name : remove) {
            edit.tree()
                .find(metalake, ObjectKind.TAG, name)
                .ifPresent(
                    tag ->
                        marks.removeIf(mark -> target.bears(mark) && mark.tag().equals(tag.id())));
          }
          for (String name : new LinkedHashSet<>(add)) {
            Node tag = edit.tree().child(metalake, ObjectKind.TAG, name);
            if (marks.stream()
                .anyMatch(mark -> target.bears(mark) && mark.tag().equals(tag.id()))) {
              throw new AlreadyExistsException(
                  ObjectKind.TAGGING,
                  tag.name(),
                  "The %s has the tag '%s' already.".formatted(object, name));
            }
            marks.add(target.mark(tag.id()));
          }
          return site.put(edit, new Body.Tagging(site.kind(), site.path(), site.sourceId(), marks));
        });
    return of(target);
  }

  @Override
  public List<ObjectRef> objects(Name name) {
    UUID tag = seen(name).id();
    List<ObjectRef> objects = new ArrayList<>();
    for (Entry entry : workspace.store().referring(tag)) {
      Node row = workspace.tree().nodeOf(entry);
      if (row.isPresent() && entry.body() instanceof Body.Tagging) {
        Site site = attachments.current(Site.holding(row));
        if (!router.guard().sees(site.kind(), site.name())) {
          continue;
        }
        site.marks(workspace.tree()).stream()
            .filter(mark -> mark.tag().equals(tag))
            .flatMap(mark -> bearer(site, mark).stream())
            .forEach(objects::add);
      }
    }
    objects.sort(Comparator.comparing(object -> object.name().toString(), PageRequest.ORDER));
    return objects;
  }

  /**
   * Makes the tags of columns that have no field ids follow the changes just made to their table.
   */
  void follow(Name table, List<? extends TableChange> changes) {
    List<ColumnChange> moves =
        changes.stream()
            .filter(
                change ->
                    change instanceof ColumnChange.RenameColumn
                        || change instanceof ColumnChange.DropColumn)
            .map(ColumnChange.class::cast)
            .filter(change -> change.path().size() == 1)
            .toList();
    if (moves.isEmpty()) {
      return;
    }
    Site site = attachments.siteOf(new ObjectRef(ObjectKind.TABLE, table));
    if (!site.marks(workspace.tree()).isEmpty()) {
      workspace.edit(
          edit ->
              site.put(
                  edit,
                  new Body.Tagging(
                      site.kind(),
                      site.path(),
                      site.sourceId(),
                      site.marks(edit.tree()).stream()
                          .flatMap(mark -> moved(mark, moves).stream())
                          .toList())));
    }
  }

  @Override
  Body plan(UUID id, Node metalake, String name, TagDefinition definition) {
    return new Body.Tag(definition.comment(), definition.properties());
  }

  @Override
  Body change(Node node, Description described, List<? extends Change> changes) {
    return new Body.Tag(described.comment(), described.properties());
  }

  @Override
  TagInfo describe(Node node) {
    Body body = node.entry().body();
    return new TagInfo(
        node.id(), node.name(), body.comment(), body.properties(), node.entry().audit());
  }

  private static Optional<Mark> moved(Mark mark, List<ColumnChange> moves) {
    String column = mark.column();
    for (ColumnChange move : moves) {
      if (mark.columnId() == Column.NO_ID && move.path().get(0).equals(column)) {
        if (!(move instanceof ColumnChange.RenameColumn rename)) {
          return Optional.empty();
        }
        column = rename.newName();
      }
    }
    return Optional.of(new Mark(mark.tag(), column, mark.columnId()));
  }

  private List<Applied> of(Target target) {
    Tree tree = workspace.tree();
    Map<UUID, Boolean> inherited = new HashMap<>();
    target.site().marks(tree).stream()
        .filter(target::bears)
        .forEach(mark -> inherited.put(mark.tag(), false));
    target
        .site()
        .upwards()
        .map(site -> site.equals(target.site()) ? site : attachments.current(site))
        .flatMap(site -> site.marks(tree).stream())
        .filter(mark -> mark.column() == null)
        .forEach(mark -> inherited.putIfAbsent(mark.tag(), true));
    return inherited.entrySet().stream()
        .flatMap(
            tag ->
                workspace
                    .store()
                    .get(tag.getKey())
                    .map(tree::nodeOf)
                    .filter(Node::isPresent)
                    .map(node -> new Applied(describe(node), tag.getValue()))
                    .stream())
        .sorted(Comparator.comparing(applied -> applied.tag().name().last(), PageRequest.ORDER))
        .toList();
  }

  private Target target(ObjectRef object) {
    if (object.kind() != ObjectKind.COLUMN) {
      if (!TAGGABLE.contains(object.kind())) {
        throw new InvalidArgumentException("A " + object.kind().noun() + " cannot have tags.");
      }
      return new Target(siteOf(object.kind(), object.name()), null);
    }
    Names.checkShape(ObjectKind.COLUMN, object.name());
    Site site = tableOrView(object.name().parent());
    return new Target(
        site,
        columns(site).stream()
            .filter(column -> column.name().equals(object.name().last()))
            .findFirst()
            .orElseThrow(() -> new NotFoundException(ObjectKind.COLUMN, object.name())));
  }

  private Site tableOrView(Name name) {
    try {
      return siteOf(ObjectKind.TABLE, name);
    } catch (NotFoundException noTable) {
      try {
        return siteOf(ObjectKind.VIEW, name);
      } catch (NotFoundException noView) {
        noTable.addSuppressed(noView);
        throw noTable;
      }
    }
  }

  private Site siteOf(ObjectKind of, Name name) {
    router.guard().requireSee(of, name);
    return attachments.siteOf(new ObjectRef(of, name));
  }

  private List<Column> columns(Site site) {
    Name name = site.name();
    return site.kind() == ObjectKind.VIEW
        ? router.views(name).load(name).query().columns()
        : router.tables(name).load(name).columns();
  }

  /**
   * What a mark is on, if that is still there. One that cannot be looked at now counts as it was
   * last seen.
   */
  private Optional<ObjectRef> bearer(Site site, Mark mark) {
    String seen = mark.column();
    try {
      if (seen == null) {
        return Optional.of(
            site.path().isEmpty() ? site.object() : attachments.siteOf(site.object()).object());
      }
      return columns(site).stream()
          .filter(column -> new Target(site, column).bears(mark))
          .findFirst()
          .map(column -> new ObjectRef(ObjectKind.COLUMN, site.name().child(column.name())));
    } catch (NotFoundException e) {
      return Optional.empty();
    } catch (NotInUseException | SourceException e) {
      return Optional.of(
          seen == null ? site.object() : new ObjectRef(ObjectKind.COLUMN, site.name().child(seen)));
    }
  }
}
