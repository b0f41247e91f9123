package dev.tarn.server.protocol.ui;

import dev.tarn.api.Tarn;
import dev.tarn.api.view.Query;
import dev.tarn.api.view.ViewInfo;
import dev.tarn.api.view.ViewVersion;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A view's SQL, now and before. */
final class ViewTabs {
  private static final int VERSIONS = 20;

  private ViewTabs() {}

  static List<Block> sql(ViewInfo view) {
    List<Block> blocks = new ArrayList<>();
    view.query()
        .representations()
        .forEach(each -> blocks.add(new Block.Code(each.dialect(), each.sql())));
    blocks.add(TableTabs.grid(view.query().columns()));
    return blocks;
  }

  static List<Block> versions(Tarn tarn, ViewInfo view) {
    List<ViewVersion> versions =
        tarn.views().versions(view.name()).stream()
            .sorted(Comparator.comparingInt(ViewVersion::number).reversed())
            .toList();
    List<Block> blocks = new ArrayList<>();
    for (int i = 0; i < Math.min(VERSIONS, versions.size()); i++) {
      ViewVersion version = versions.get(i);
      blocks.add(
          new Block.Heading(
              "Version %s, %s%s"
                  .formatted(
                      version.number(),
                      Cell.time(version.createdAt()),
                      version.number() == view.version() ? " (current)" : "")));
      blocks.add(
          Diff.between(
              i + 1 < versions.size() ? text(versions.get(i + 1).query()) : "",
              text(version.query())));
    }
    if (versions.size() > VERSIONS) {
      blocks.add(
          new Block.Note("These are the latest %s of %s.".formatted(VERSIONS, versions.size())));
    }
    return blocks;
  }

  private static String text(Query query) {
    List<String> lines = new ArrayList<>();
    lines.add("-- columns: " + ViewForm.columnsText(query));
    if (query.defaultCatalog() != null || !query.defaultSchema().isEmpty()) {
      lines.add(
          "-- names resolve in: "
              + Stream.concat(
                      Stream.ofNullable(query.defaultCatalog()), query.defaultSchema().stream())
                  .collect(Collectors.joining(".")));
    }
    query.representations().forEach(each -> lines.add("-- " + each.dialect() + "\n" + each.sql()));
    return String.join("\n", lines);
  }
}
