package dev.tarn.core.models;

import static java.util.Objects.requireNonNull;

import dev.tarn.api.Change;
import dev.tarn.api.Name;
import dev.tarn.api.ObjectKind;
import dev.tarn.api.Page;
import dev.tarn.api.PageRequest;
import dev.tarn.api.VersionChange;
import dev.tarn.api.access.Privilege;
import dev.tarn.api.error.AlreadyExistsException;
import dev.tarn.api.error.InvalidArgumentException;
import dev.tarn.api.error.NotFoundException;
import dev.tarn.api.model.ModelDefinition;
import dev.tarn.api.model.ModelInfo;
import dev.tarn.api.model.ModelVersion;
import dev.tarn.api.model.Models;
import dev.tarn.api.model.VersionDefinition;
import dev.tarn.core.definitions.Description;
import dev.tarn.core.definitions.Limits;
import dev.tarn.core.definitions.Names;
import dev.tarn.core.files.Folders;
import dev.tarn.core.members.StoredMemberRules;
import dev.tarn.core.objects.Edit;
import dev.tarn.core.objects.Node;
import dev.tarn.core.objects.Tree;
import dev.tarn.core.store.body.Body;
import dev.tarn.core.store.body.ModelBody;
import dev.tarn.core.store.body.VersionBody;
import dev.tarn.storage.Location;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The operations on models. A model keeps the aliases of its versions, so that each is unique. */
public final class ModelRules extends StoredMemberRules<ModelDefinition, ModelInfo, Change>
    implements Models {
  private static final Pattern NUMBER = Pattern.compile("-?\\d+");

  private final Folders folders;

  public ModelRules(Parts parts, Folders folders) {
    super(parts, ObjectKind.MODEL);
    this.folders = folders;
  }

  @Override
  public ModelVersion addVersion(Name name, VersionDefinition definition) {
    requireLink(name);
    // Following links is I/O. What lies below the model's folder is Tarn's, and has none.
    Location canonical =
        definition.hosted()
            ? folders.storage().canonical(Location.parse(find(name).body(ModelBody.class).folder()))
            : null;
    return edit(
        name,
        (edit, model) -> {
          ModelBody body = model.body(ModelBody.class);
          String number = Integer.toString(body.nextVersion());
          Body version =
              version(
                  definition.uris(),
                  new Description(number, definition.comment(), definition.properties()),
                  canonical == null
                      ? null
                      : Location.parse(body.folder()).resolve(number).toString(),
                  canonical == null ? List.of() : List.of(canonical.resolve(number).toString()),
                  canonical == null);
          Map<String, String> aliases = new HashMap<>(body.aliases());
          definition.aliases().forEach(alias -> alias(model, aliases, alias, key(number)));
          return describeVersion(
              edit.create(
                  update(edit, model, body.nextVersion() + 1, aliases), key(number), version));
        });
  }

  @Override
  public ModelVersion loadVersion(Name model, String version) {
    return describeVersion(findVersion(workspace.tree(), seen(model), version));
  }

  @Override
  public Page<ModelVersion> versions(Name model, PageRequest page) {
    return workspace
        .tree()
        .page(seen(model), ObjectKind.MODEL_VERSION, page, ModelRules::describeVersion);
  }

  @Override
  public ModelVersion alterVersion(
      Name name, String version, List<? extends VersionChange> changes) {
    if (changes.stream().allMatch(VersionChange.Finish.class::isInstance)) {
      requireLink(name);
    } else {
      guard.requireOwner(kind, name);
    }
    return edit(
        name,
        (edit, model) -> {
          Node node = findVersion(edit.tree(), model, version);
          String key = node.entry().name();
          VersionBody body = node.body(VersionBody.class);
          Description described = node.description().apply(Description.common(changes));
          if (!described.name().equals(key)) {
            throw new InvalidArgumentException(
                "A model's version cannot be renamed. Give it an alias.");
          }
          Map<String, String> uris = new HashMap<>(body.uris());
          Map<String, String> aliases = new HashMap<>(model.body(ModelBody.class).aliases());
          boolean ready = body.ready();
          for (VersionChange change : changes) {
            if (change instanceof VersionChange.SetUri set) {
              uris.put(set.name(), set.uri());
            } else if (change instanceof VersionChange.RemoveUri remove) {
              uris.remove(remove.name());
            } else if (change instanceof VersionChange.AddAlias add) {
              alias(model, aliases, add.alias(), key);
            } else if (change instanceof VersionChange.RemoveAlias remove) {
              aliases.remove(remove.alias(), key);
            } else if (change instanceof VersionChange.Finish) {
              if (ready) {
                throw new InvalidArgumentException(
                    "Version %s of %s is ready already.".formatted(version, name.display()));
              }
              ready = true;
            }
          }
          Node parent = update(edit, model, model.body(ModelBody.class).nextVersion(), aliases);
          return describeVersion(
              edit.alter(
                      node,
                      parent,
                      key,
                      version(uris, described, body.folder(), body.claims(), ready))
                  .under(parent));
        });
  }

  @Override
  public void dropVersion(Name name, String version) {
    guard.requireOwner(kind, name);
    edit(
        name,
        (edit, model) -> {
          Node node = findVersion(edit.tree(), model, version);
          ModelBody body = model.body(ModelBody.class);
          Map<String, String> aliases = new HashMap<>(body.aliases());
          aliases.values().removeIf(node.entry().name()::equals);
          update(edit, model, body.nextVersion(), aliases);
          return edit.drop(node);
        });
  }

  @Override
  protected Body plan(UUID id, Node schema, String name, ModelDefinition definition) {
    return new ModelBody(
        definition.comment(),
        definition.properties(),
        definition.firstVersion(),
        Map.of(),
        folders.managed(schema, id).toString());
  }

  @Override
  protected Body change(Node node, Description described, List<? extends Change> changes) {
    ModelBody body = node.body(ModelBody.class);
    return new ModelBody(
        described.comment(),
        described.properties(),
        body.nextVersion(),
        body.aliases(),
        body.folder());
  }

  @Override
  protected ModelInfo describe(Node node) {
    ModelBody body = node.body(ModelBody.class);
    return new ModelInfo(
        node.id(),
        node.name(),
        body.comment(),
        body.properties(),
        body.nextVersion(),
        body.folder(),
        node.entry().audit());
  }

  private void requireLink(Name model) {
    guard.require(Privilege.LINK_MODEL_VERSION, kind, model);
  }

  private static Body version(
      Map<String, String> uris,
      Description described,
      @Nullable String folder,
      List<String> claims,
      boolean ready) {
    Limits.check(null, uris);
    if (uris.isEmpty() || uris.values().stream().anyMatch(String::isBlank)) {
      throw new InvalidArgumentException(
          "A model's version needs at least one URI, and none that is blank.");
    }
    return new VersionBody(
        uris, described.comment(), described.properties(), folder, claims, ready);
  }

  private static void alias(Node model, Map<String, String> aliases, String alias, String key) {
    Names.checkNew(ObjectKind.MODEL_VERSION, alias);
    if (NUMBER.matcher(alias).matches()) {
      throw new InvalidArgumentException(
          "The alias '" + alias + "' must not be a number, which would name a version.");
    }
    String holder = aliases.putIfAbsent(alias, key);
    if (holder != null && !holder.equals(key)) {
      throw new AlreadyExistsException(
          ObjectKind.MODEL_VERSION,
          model.name().child(alias),
          "The alias '%s' belongs to version %s of %s. Take it from there first."
              .formatted(alias, Integer.parseInt(holder), model.name().display()));
    }
  }

  private static Node update(Edit edit, Node model, int nextVersion, Map<String, String> aliases) {
    ModelBody body = model.body(ModelBody.class);
    return edit.alter(
        model,
        model.entry().name(),
        new ModelBody(body.comment(), body.properties(), nextVersion, aliases, body.folder()));
  }

  private static Node findVersion(Tree tree, Node model, String version) {
    return Optional.ofNullable(
            NUMBER.matcher(version).matches()
                ? key(version)
                : model.body(ModelBody.class).aliases().get(version))
        .flatMap(key -> tree.find(model, ObjectKind.MODEL_VERSION, key))
        .orElseThrow(
            () ->
                new NotFoundException(
                    ObjectKind.MODEL_VERSION,
                    model.name().child(version),
                    "%s has no version '%s'.".formatted(model.title(), version)));
  }

  /** A version's name in the store, padded so that names sort as numbers do. */
  public static String key(String number) {
    return "0".repeat(Math.max(0, 10 - number.length())) + number;
  }

  private static ModelVersion describeVersion(Node node) {
    Node model = requireNonNull(node.parent());
    String key = node.entry().name();
    VersionBody body = node.body(VersionBody.class);
    List<String> aliases =
        model.body(ModelBody.class).aliases().entrySet().stream()
            .filter(alias -> alias.getValue().equals(key))
            .map(Map.Entry::getKey)
            .sorted(PageRequest.ORDER)
            .toList();
    return new ModelVersion(
        node.id(),
        model.name().child(Integer.toString(Integer.parseInt(key))),
        body.uris(),
        aliases,
        body.comment(),
        body.properties(),
        body.folder(),
        body.ready(),
        node.entry().audit());
  }
}
