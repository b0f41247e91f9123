package dev.tarn.core.tables;

import dev.tarn.api.ObjectKind;
import dev.tarn.api.Page;
import dev.tarn.api.PageRequest;
import dev.tarn.api.spi.Document;
import dev.tarn.core.files.MirrorFolders;
import dev.tarn.core.format.Formats;
import dev.tarn.core.format.Mirror;
import dev.tarn.core.format.TableState;
import dev.tarn.core.objects.Node;
import dev.tarn.core.objects.Tree;
import dev.tarn.core.store.body.CatalogBody;
import dev.tarn.core.store.body.TableBody;
import java.util.List;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Stream;

/**
 * Which tables of a native catalog one format's clients see through that format's {@link Mirror}.
 */
record MirroredTables(String format, Formats formats, MirrorFolders mirrorFolders) {

  boolean shows(Node table) {
    return sources(table).contains(table.entry().body().variant());
  }

  /** The names of the format's own tables, and of the mirrored ones. */
  Page<String> names(Tree tree, Node schema, PageRequest page) {

    List<Page<String>> pages =
        Stream.concat(Stream.of(format), sources(schema).stream())
            .map(variant -> tree.names(schema, ObjectKind.TABLE, variant, page))
            .toList();
    List<String> all =
        pages.stream().flatMap(each -> each.items().stream()).sorted(PageRequest.ORDER).toList();
    boolean more = all.size() > page.size() || pages.stream().anyMatch(each -> each.next() != null);
    return more
        ? new Page<>(all.subList(0, page.size()), all.get(page.size() - 1))
        : new Page<>(all, null);
  }

  /** The document of a table that this {@link #shows}. */
  Document document(Node table, Supplier<TableState> latest) {
    TableBody body = table.body(TableBody.class);
    return formats
        .documents(format)
        .mirror()
        .orElseThrow()
        .document(table.asTable(), body.state(), latest, mirrorFolders.of(table.entry()));
  }

  private Set<String> sources(Node within) {
    boolean off =
        within
            .upwards()
            .map(node -> node.entry().body())
            .anyMatch(
                body ->
                    body instanceof CatalogBody
                        && "false".equalsIgnoreCase(body.properties().get(format + "-mirrors")));
    return off ? Set.of() : formats.mirroredBy(format);
  }
}
