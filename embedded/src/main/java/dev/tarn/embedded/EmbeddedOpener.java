package dev.tarn.embedded;

import dev.tarn.api.Catalogs;
import dev.tarn.api.Metalakes;
import dev.tarn.api.Schemas;
import dev.tarn.api.Tarn;
import dev.tarn.api.spi.Commits;
import dev.tarn.api.spi.FolderOpener;
import dev.tarn.api.table.Partitions;
import dev.tarn.api.table.Tables;
import dev.tarn.api.topic.Topics;
import dev.tarn.api.view.Views;
import dev.tarn.core.Caller;
import java.nio.file.Path;

/** Serves {@link Tarn#open}. */
public final class EmbeddedOpener implements FolderOpener {
  @Override
  public Tarn open(Path path) {
    DataFolder folder = DataFolder.open(path, null);
    return new Embedded(folder, folder.lakehouse().as(Caller.anonymous("embedded")));
  }

  private record Embedded(DataFolder folder, Tarn session) implements Tarn {
    @Override
    public Metalakes metalakes() {
      return session.metalakes();
    }

    @Override
    public Catalogs catalogs() {
      return session.catalogs();
    }

    @Override
    public Schemas schemas() {
      return session.schemas();
    }

    @Override
    public Tables tables() {
      return session.tables();
    }

    @Override
    public Views views() {
      return session.views();
    }

    @Override
    public Topics topics() {
      return session.topics();
    }

    @Override
    public Partitions partitions() {
      return session.partitions();
    }

    @Override
    public Commits commits() {
      return session.commits();
    }

    @Override
    public void close() {
      folder.close();
    }
  }
}
