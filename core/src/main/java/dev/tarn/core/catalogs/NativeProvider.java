package dev.tarn.core.catalogs;

import dev.tarn.api.Name;
import dev.tarn.api.Schemas;
import dev.tarn.api.error.UnsupportedException;
import dev.tarn.api.spi.SourceReads;
import dev.tarn.api.table.Partitions;
import dev.tarn.api.table.Tables;
import dev.tarn.api.topic.Topics;
import dev.tarn.api.view.Views;
import dev.tarn.core.files.FileOwnership;
import dev.tarn.core.files.Folders;
import dev.tarn.core.files.MirrorFolders;
import dev.tarn.core.format.Formats;
import dev.tarn.core.objects.NameLocks;
import dev.tarn.core.objects.Workspace;
import dev.tarn.core.provider.Provider;
import dev.tarn.core.provider.TableDocuments;
import dev.tarn.core.provider.ViewDocuments;
import dev.tarn.core.tables.NamedFolders;
import dev.tarn.core.tables.NativePartitions;
import dev.tarn.core.tables.NativeTableDocuments;
import dev.tarn.core.tables.NativeTables;
import dev.tarn.core.tables.TableRefresher;
import dev.tarn.core.tables.TableWriter;
import dev.tarn.core.views.NativeViewDocuments;
import dev.tarn.core.views.NativeViews;

/** A catalog whose truth is Tarn's own store. */
public record NativeProvider(
    Name catalog,
    Workspace workspace,
    Formats formats,
    Folders folders,
    FileOwnership ownership,
    NameLocks locks,
    MirrorFolders mirrorFolders,
    TableRefresher refresher,
    TableWriter writer)
    implements Provider {
  @Override
  public Schemas schemas() {
    return new NativeSchemas(
        workspace, new NamedFolders(workspace, formats, folders, ownership, locks));
  }

  @Override
  public Tables tables() {
    return new NativeTables(workspace, formats, folders, refresher, writer);
  }

  @Override
  public Views views() {
    return new NativeViews(workspace, folders);
  }

  @Override
  public Topics topics() {
    throw new UnsupportedException(
        "Catalog %s has no topics. A kafka catalog has.".formatted(catalog.display()));
  }

  @Override
  public Partitions partitions() {
    return new NativePartitions(workspace, folders, writer);
  }

  @Override
  public SourceReads reads() {
    throw new UnsupportedException(
        "Catalog %s has no source to ask. Its tables are read from their files."
            .formatted(catalog.display()));
  }

  @Override
  public TableDocuments tableDocuments(String format) {
    return new NativeTableDocuments(
        workspace, format, formats, folders, ownership, refresher, writer, mirrorFolders);
  }

  @Override
  public ViewDocuments viewDocuments(String format) {
    return new NativeViewDocuments(workspace, formats.view(format), folders, locks);
  }
}
