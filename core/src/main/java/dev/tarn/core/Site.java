package dev.tarn.core;

import static java.util.Objects.requireNonNull;

import dev.tarn.api.Name;
import dev.tarn.api.ObjectKind;
import dev.tarn.api.ObjectRef;
import dev.tarn.api.error.NotFoundException;
import dev.tarn.core.store.Body;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Where the rows that are attached to an object go: under the object if it is native, so that they
 * share its fate, and else under its catalog.
 *
 * @param path the object's name below the anchor; empty if it is the anchor
 */
record Site(Node anchor, ObjectKind kind, List<String> path) {
  /** The name of a row that lies under its own object. It is stored. */
  private static final String SELF = "self";

  static Site of(Node node) {
    return new Site(node, node.entry().kind(), List.of());
  }

  /** The site of an object in a federated catalog. */
  static Site in(Node catalog, ObjectKind kind, Name name) {
    return new Site(catalog, kind, name.parts().subList(2, name.size()));
  }

  /** The site of an attached row. */
  static Site holding(Node row) {
    Body.Attachment body = row.body(Body.Attachment.class);
    return new Site(requireNonNull(row.parent()), body.of(), body.path());
  }

  Name name() {
    return new Name(Stream.concat(anchor.name().parts().stream(), path.stream()).toList());
  }

  ObjectRef object() {
    return new ObjectRef(kind, name());
  }

  /** The name of the rows here. */
  String key() {
    return path.isEmpty() ? SELF : FederatedIds.of(anchor.id(), kind, name()).toString();
  }

  /** This site, then its parent's, and so on up to its metalake's. */
  Stream<Site> upwards() {
    if (path.isEmpty()) {
      return anchor.upwards().map(Site::of);
    }
    Site parent =
        path.size() == 1
            ? of(anchor)
            : new Site(anchor, ObjectKind.SCHEMA, path.subList(0, path.size() - 1));
    return Stream.concat(Stream.of(this), parent.upwards());
  }

  Optional<Node> row(Tree tree, ObjectKind attachment) {
    return tree.find(anchor, attachment, key());
  }

  Body.Grants grants(Tree tree) {
    return row(tree, ObjectKind.GRANT)
        .map(row -> row.body(Body.Grants.class))
        .orElseGet(() -> new Body.Grants(kind, path, null, List.of()));
  }

  /** The id of whoever owns the object, given its grants: its creator, until it is given away. */
  @Nullable UUID owner(Body.Grants grants) {
    // Whoever adds a user or a group does not thereby own it.
    boolean ownedByCreator = path.isEmpty() && kind != ObjectKind.USER && kind != ObjectKind.GROUP;
    return grants.owner() == null && ownedByCreator ? anchor.entry().creator() : grants.owner();
  }

  /** Stores a row here, in place of any of its kind. */
  Node put(Edit edit, Body.Attachment body) {
    if (edit.reread(anchor.id()).filter(Node::isPresent).isEmpty()) {
      throw new NotFoundException(kind, name());
    }
    return row(edit.tree(), body.kind())
        .map(row -> edit.alter(row, key(), body))
        .orElseGet(() -> edit.create(anchor, key(), body));
  }
}
