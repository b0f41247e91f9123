package dev.tarn.core.catalogs;

import dev.tarn.api.Change;
import dev.tarn.api.Name;
import dev.tarn.api.ObjectKind;
import dev.tarn.api.Page;
import dev.tarn.api.PageRequest;
import dev.tarn.api.SchemaDefinition;
import dev.tarn.api.SchemaInfo;
import dev.tarn.api.Schemas;
import dev.tarn.core.definitions.Description;
import dev.tarn.core.files.Folders;
import dev.tarn.core.objects.Edit;
import dev.tarn.core.objects.Node;
import dev.tarn.core.objects.Tree;
import dev.tarn.core.objects.Workspace;
import dev.tarn.core.store.body.Body;
import dev.tarn.core.store.body.SchemaBody;
import dev.tarn.core.tables.NamedFolders;
import java.util.List;
import java.util.Map;

/** Schemas that Tarn's store holds. */
final class NativeSchemas implements Schemas {
  private static final Body IMPLIED = new SchemaBody(null, Map.of(), null);

  private final Workspace workspace;

  private final NamedFolders named;

  NativeSchemas(Workspace workspace, NamedFolders named) {
    this.named = named;
    this.workspace = workspace;
  }

  @Override
  public SchemaInfo create(Name name, SchemaDefinition definition) {
    Body body =
        new SchemaBody(
            definition.comment(),
            definition.properties(),
            Folders.normaliseRoot(definition.storageRoot()));
    return describe(
        workspace.edit(edit -> edit.create(implied(edit, name.parent()), name.last(), body)));
  }

  @Override
  public SchemaInfo load(Name name) {
    return describe(workspace.tree().schema(name));
  }

  @Override
  public Page<SchemaInfo> list(Name parent, PageRequest page) {
    Tree tree = workspace.tree();
    return tree.page(tree.container(parent), ObjectKind.SCHEMA, page, NativeSchemas::describe);
  }

  @Override
  public SchemaInfo alter(Name name, List<Change> changes) {
    return workspace.edit(
        edit -> {
          Node schema = edit.tree().schema(name);
          Description changed = schema.description().apply(changes);
          Body body =
              new SchemaBody(
                  changed.comment(),
                  changed.properties(),
                  schema.body(SchemaBody.class).storageRoot());
          return describe(edit.alter(schema, changed.name(), body));
        });
  }

  @Override
  public void drop(Name name, boolean cascade) {
    if (cascade) {
      named.vacateAll(workspace.tree().schema(name));
    }
    workspace.edit(
        edit -> {
          Node schema = edit.tree().schema(name);
          if (!cascade) {
            edit.tree().requireEmpty(schema, "drop it with cascade or force");
          }
          return edit.drop(schema);
        });
  }

  /** The catalog or schema of this name, creating schemas that are missing. */
  private static Node implied(Edit edit, Name name) {
    if (name.size() == 2) {
      return edit.tree().container(name);
    }
    Node parent = implied(edit, name.parent());
    return edit.tree()
        .find(parent, ObjectKind.SCHEMA, name.last())
        .orElseGet(() -> edit.create(parent, name.last(), IMPLIED));
  }

  private static SchemaInfo describe(Node node) {
    SchemaBody body = node.body(SchemaBody.class);
    return new SchemaInfo(
        node.id(),
        node.name(),
        body.comment(),
        body.properties(),
        body.storageRoot(),
        node.entry().audit());
  }
}
