package dev.tarn.api;

import dev.tarn.api.error.FolderInUseException;
import dev.tarn.api.error.OutcomeUnknownException;
import dev.tarn.api.error.SourceException;
import dev.tarn.api.error.TarnException;
import dev.tarn.api.error.UnsupportedException;
import dev.tarn.api.rows.TableRows;
import dev.tarn.api.spi.Commits;
import dev.tarn.api.spi.FolderOpener;
import dev.tarn.api.spi.Plugins;
import dev.tarn.api.spi.RemoteConnector;
import dev.tarn.api.spi.RowAccess;
import dev.tarn.api.table.Partitions;
import dev.tarn.api.table.TableInfo;
import dev.tarn.api.table.Tables;
import dev.tarn.api.topic.Topics;
import dev.tarn.api.view.Views;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/**
 * A catalog service, on a server or in this process. Safe for use by many threads.
 *
 * <p>A call that returns has been made durable. A call that throws a {@link TarnException} has
 * changed nothing, unless the exception is an {@link OutcomeUnknownException} or a {@link
 * SourceException}.
 */
public interface Tarn extends AutoCloseable {
  /** The metalake that a new store starts with. */
  String DEFAULT_METALAKE = "default";

  /** Talks to the server at {@code url}. Needs {@code tarn-client} on the class path. */
  static Tarn connect(String url) {
    return connect(url, null);
  }

  /** Like {@link #connect(String)}, sending {@code token} as a bearer token. */
  static Tarn connect(String url, @Nullable String token) {
    return Plugins.load(RemoteConnector.class, "tarn-client").connect(url, token);
  }

  /**
   * Opens a data folder in this process, creating it if need be, and holds it until closed. Needs
   * {@code tarn-embedded} on the class path.
   *
   * @throws FolderInUseException if something else holds the folder
   */
  static Tarn open(Path folder) {
    return Plugins.load(FolderOpener.class, "tarn-embedded").open(folder);
  }

  Metalakes metalakes();

  Catalogs catalogs();

  Schemas schemas();

  Tables tables();

  Views views();

  Topics topics();

  Partitions partitions();

  /** For {@link #rows}; applications have no use for it. */
  Commits commits();

  /**
   * Gives access to a table's rows, which this process reads and writes itself. Needs {@code
   * tarn-formats} on the class path.
   *
   * @throws UnsupportedException if rows of the table's format cannot be read
   */
  default TableRows rows(TableInfo table) {
    return Plugins.load(RowAccess.class, "tarn-formats").open(this, table);
  }

  @Override
  void close();
}
