package dev.tarn.server.protocol.ui;

import static java.util.Objects.requireNonNull;

import dev.tarn.api.CatalogInfo;
import dev.tarn.api.CatalogType;
import dev.tarn.api.MetalakeInfo;
import dev.tarn.api.ObjectInfo;
import dev.tarn.api.ObjectKind;
import dev.tarn.api.ObjectRef;
import dev.tarn.api.SchemaInfo;
import dev.tarn.api.Tarn;
import dev.tarn.api.error.NotInUseException;
import dev.tarn.api.error.TarnException;
import dev.tarn.api.error.UnsupportedException;
import dev.tarn.api.fileset.FilesetInfo;
import dev.tarn.api.function.FunctionInfo;
import dev.tarn.api.model.ModelInfo;
import dev.tarn.api.table.TableInfo;
import dev.tarn.api.topic.TopicInfo;
import dev.tarn.api.view.ViewInfo;
import dev.tarn.server.http.Reply;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** The page of any object: its heading, what can be done to it, and one of its tabs. */
final class ObjectPage {
  private ObjectPage() {}

  static Reply show(UiRequest request) {
    return request.show(
        screen(request, request.query("tab", ""), AccessTab.form(request.object())));
  }

  /** An unknown tab gives the first. {@code grant} is the form on the tab for access. */
  static Screen screen(UiRequest request, String tab, Form grant) {
    Tarn tarn = request.tarn();
    ObjectRef object = request.object();
    ObjectInfo info = Kinds.load(tarn, object);
    Map<String, Supplier<List<Block>>> tabs = new LinkedHashMap<>();
    if (info instanceof TableInfo table) {
      tabs.put("Columns", () -> TableTabs.columns(table));
      tabs.put("Rows", () -> List.of(new Block.Later(Link.address(object) + "/rows")));
      tabs.put("Snapshots", () -> TableTabs.snapshots(request.tarn(), table));
    } else if (info instanceof ViewInfo view) {
      tabs.put("SQL", () -> ViewTabs.sql(view));
      tabs.put("Versions", () -> ViewTabs.versions(tarn, view));
    } else if (info instanceof FilesetInfo fileset) {
      tabs.put("Files", () -> AssetTabs.files(request, fileset));
    } else if (info instanceof ModelInfo model) {
      tabs.put("Versions", () -> AssetTabs.versions(request, model));
    } else if (info instanceof FunctionInfo function) {
      tabs.put("Definition", () -> AssetTabs.definition(function));
    } else if (!(info instanceof TopicInfo)) {
      tabs.put("Contents", () -> ContentsTab.of(request, object));
    }
    tabs.put("Details", () -> DetailsTab.of(tarn, object, info));
    tabs.put("Access", () -> AccessTab.of(tarn, object, grant));
    tabs.put("History", () -> HistoryTab.of(request, object));
    if (info instanceof TableInfo
        || (info instanceof CatalogInfo catalog && catalog.type() == CatalogType.RELATIONAL)) {
      tabs.put("Connect", () -> ConnectTab.of(request, info));
    }
    String chosen =
        tabs.keySet().stream()
            .filter(tab::equalsIgnoreCase)
            .findFirst()
            .orElse(tabs.keySet().iterator().next());
    return new Screen(
        object.name().last(),
        object,
        badges(tarn, object, info),
        info.comment(),
        actions(object, info),
        tabs.keySet().stream()
            .map(
                name ->
                    Link.to(name, Link.address(object) + "?tab=" + name.toLowerCase(Locale.ROOT))
                        .currentIf(name.equals(chosen)))
            .toList(),
        orProblem(requireNonNull(tabs.get(chosen))));
  }

  /** A part that cannot be had says why, and leaves the rest of its page standing. */
  static List<Block> orProblem(Supplier<List<Block>> part) {
    try {
      return part.get();
    } catch (TarnException e) {
      return List.of(
          e instanceof UnsupportedException || e instanceof NotInUseException
              ? new Block.Note(e.getMessage())
              : new Block.Problem(e.getMessage()));
    }
  }

  private static List<String> badges(Tarn tarn, ObjectRef object, ObjectInfo info) {
    List<String> badges = new ArrayList<>(List.of(object.kind().noun()));
    if (info instanceof TableInfo table) {
      badges.add(table.format());
    } else if (info instanceof CatalogInfo catalog) {
      badges.add(catalog.provider());
      if (!catalog.inUse()) {
        return Stream.concat(badges.stream(), Stream.of("disabled")).toList();
      }
    }
    if (object.kind() != ObjectKind.METALAKE) {
      tarn.tags().of(object).forEach(applied -> badges.add("#" + applied.tag().name().last()));
    }
    return badges;
  }

  private static List<Link> actions(ObjectRef object, ObjectInfo info) {
    String address = Link.address(object);
    if (info instanceof MetalakeInfo) {
      return List.of(Link.to("New catalog", address + "/new-catalog").as(Link.Style.PRIMARY));
    }
    List<Link> actions = new ArrayList<>();
    if (info instanceof CatalogInfo catalog) {
      if (catalog.inUse()) {
        actions.add(Link.to("New schema", address + "/new-schema").as(Link.Style.PRIMARY));
      }
      actions.add(
          Link.to(
                  catalog.inUse() ? "Disable" : "Enable",
                  address + "/in-use?value=" + !catalog.inUse())
              .as(Link.Style.POST));
    } else if (info instanceof SchemaInfo) {
      actions.add(Link.to("Upload a file", address + "/upload").as(Link.Style.PRIMARY));
      actions.add(Link.to("New view", address + "/new-view"));
      actions.add(Link.to("New schema", address + "/new-schema"));
    }
    if (EditForm.edits(object.kind())) {
      actions.add(Link.to("Edit", address + "/edit"));
    }
    actions.add(Link.to("Drop", address + "/drop").as(Link.Style.DANGER));
    return actions;
  }
}
