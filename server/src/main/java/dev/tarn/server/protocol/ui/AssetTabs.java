package dev.tarn.server.protocol.ui;

import dev.tarn.api.Page;
import dev.tarn.api.PageRequest;
import dev.tarn.api.fileset.FileInfo;
import dev.tarn.api.fileset.FilesetInfo;
import dev.tarn.api.function.FunctionDefinition;
import dev.tarn.api.function.FunctionInfo;
import dev.tarn.api.function.Implementation;
import dev.tarn.api.function.Overload;
import dev.tarn.api.model.ModelInfo;
import dev.tarn.api.model.ModelVersion;
import dev.tarn.api.type.Column;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** What filesets, models and functions hold. */
final class AssetTabs {
  private static final int PAGE = 500;

  private AssetTabs() {}

  static List<Block> files(UiRequest request, FilesetInfo fileset) {
    String path = request.query("path", "");
    String location = request.query("location", "");
    String base = Link.address(request.object()) + "?location=";
    String here = base + Link.encode(location) + "&path=";
    List<FileInfo> files =
        request.tarn().filesets().files(fileset.name(), location.isEmpty() ? null : location, path);
    List<Link> links = new ArrayList<>();
    if (fileset.locations().size() > 1) {
      fileset
          .locations()
          .keySet()
          .forEach(
              name ->
                  links.add(
                      Link.to(name, base + Link.encode(name)).currentIf(name.equals(location))));
    }
    if (!path.isEmpty()) {
      links.add(
          Link.to(
              "Up from " + path,
              here + Link.encode(path.substring(0, Math.max(0, path.lastIndexOf('/'))))));
    }
    List<List<Cell>> rows =
        files.stream()
            .limit(PAGE)
            .map(
                file ->
                    List.of(
                        file.folder()
                            ? new Cell(
                                file.name() + "/",
                                "name",
                                here
                                    + Link.encode(
                                        path.isEmpty() ? file.name() : path + "/" + file.name()),
                                List.of())
                            : Cell.of(file.name()),
                        Cell.size(file.folder() ? null : file.size()),
                        Cell.of(file.modifiedAt())))
            .toList();
    List<Block> blocks =
        new ArrayList<>(
            List.of(
                new Block.Links(links),
                Block.Grid.of(
                    List.of("Name", "Size", "Changed"), rows, "There are no files here.")));
    if (files.size() > PAGE) {
      blocks.add(new Block.Note("These are the first %s of %s.".formatted(PAGE, files.size())));
    }
    return blocks;
  }

  static List<Block> versions(UiRequest request, ModelInfo model) {
    Page<ModelVersion> page =
        request
            .tarn()
            .models()
            .versions(model.name(), new PageRequest(request.call().optionalQuery("after"), PAGE));
    List<List<Cell>> rows =
        page.items().stream()
            .map(
                version ->
                    List.of(
                        Cell.styled(
                            version.number() + (version.ready() ? "" : " (not ready)"), "name"),
                        Cell.of(String.join(", ", version.aliases())),
                        Cell.styled(String.join("\n", version.uris().values()), "code"),
                        Cell.of(version.comment()),
                        Cell.of(version.audit().createdAt())))
            .toList();
    String next = page.next();
    return List.of(
        Block.Grid.of(
            List.of("Version", "Aliases", "Source", "Comment", "Created"),
            rows,
            "The model has no versions."),
        new Block.Links(
            next == null
                ? List.of()
                : List.of(
                    Link.to(
                        "Next versions",
                        Link.address(request.object()) + "?after=" + Link.encode(next)))));
  }

  static List<Block> definition(FunctionInfo function) {
    FunctionDefinition definition = function.definition();
    List<Block> blocks = new ArrayList<>();
    blocks.add(
        new Block.Note(
            "This %s function is %sdeterministic."
                .formatted(
                    definition.kind().name().toLowerCase(Locale.ROOT),
                    definition.deterministic() ? "" : "not ")));
    for (Overload overload : definition.overloads()) {
      blocks.add(
          new Block.Heading(
              "%s(%s) → %s"
                  .formatted(
                      function.name().last(),
                      overload.parameters().stream()
                          .map(Column::toString)
                          .collect(Collectors.joining(", ")),
                      overload.results().stream()
                          .map(
                              result ->
                                  definition.kind() == FunctionDefinition.Kind.TABLE
                                      ? result.toString()
                                      : result.type().toString())
                          .collect(Collectors.joining(", ")))));
      for (Implementation each : overload.implementations()) {
        blocks.add(
            new Block.Code(
                each.engine() + ", " + each.language(),
                Stream.concat(
                        Stream.of(each.entryPoint(), each.code()).filter(Objects::nonNull),
                        each.resources().stream()
                            .map(resource -> resource.type() + " " + resource.uri()))
                    .collect(Collectors.joining("\n"))));
      }
    }
    return blocks;
  }
}
