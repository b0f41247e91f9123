package dev.tarn.acceptance.maintenance;

import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import dev.tarn.acceptance.Minio;
import dev.tarn.acceptance.Server;
import dev.tarn.acceptance.Shell;
import dev.tarn.api.Name;
import dev.tarn.api.SchemaDefinition;
import dev.tarn.api.Tarn;
import dev.tarn.api.table.TableBuilder;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.UUID;
import org.junit.jupiter.api.extension.BeforeAllCallback;
import org.junit.jupiter.api.extension.ExtensionContext;

/**
 * The one server that all tests of this suite share. Put {@code new Lake()} in a static field with
 * {@code @RegisterExtension}. MinIO starts when a test first asks for {@link Store#S3}.
 */
final class Lake implements BeforeAllCallback {
  /** Where a table's files lie. */
  enum Store {
    DISK,
    S3
  }

  private Running running;

  @Override
  public void beforeAll(ExtensionContext context) {
    running =
        context
            .getRoot()
            .getStore(ExtensionContext.Namespace.GLOBAL)
            .getOrComputeIfAbsent(Running.class, key -> Running.start(), Running.class);
  }

  Server server() {
    return running.server;
  }

  Tarn tarn() {
    return running.tarn;
  }

  /** A shell whose commands go to the server. */
  Shell shell() {
    return running.shell;
  }

  /** The schema whose managed tables lie in a store. */
  Name schema(Store store) {
    return switch (store) {
      case DISK -> Name.of("default", "main", "default");
      case S3 -> running.onMinio();
    };
  }

  /** A table on the local disk with the columns {@code id INT, part STRING, note STRING}. */
  TestTable create(TableKind kind, String... partitions) {
    return create(Store.DISK, kind, kind.define(partitions));
  }

  /** A table of a new name, with a definition that {@link TableKind#define} has begun. */
  TestTable create(Store store, TableKind kind, TableBuilder table) {
    Name name = schema(store).child("t" + UUID.randomUUID().toString().replace("-", ""));
    if (kind == TableKind.CATALOG_MANAGED_DELTA) {
      StagedDelta.create(server(), tarn(), name, table.build());
    } else {
      tarn().tables().create(name, table.build());
    }
    return new TestTable(kind, server(), tarn(), name);
  }

  private static final class Running implements AutoCloseable {
    private static final Name ON_MINIO = Name.of("default", "sales", "db");

    private final Path folder;
    private final Shell shell;
    private final Server server;
    private final Tarn tarn;
    private Minio minio;

    private Running(Path folder) {
      this.folder = folder;
      this.shell = new Shell(folder);
      this.server = shell.serve();
      this.tarn = Tarn.connect(server.url());
      shell.export("TARN_SERVER", server.url());
    }

    static Running start() {
      try {
        return new Running(Files.createTempDirectory("tarn"));
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }

    synchronized Name onMinio() {
      if (minio == null) {
        try {
          minio = new Minio(shell, false);
        } catch (IOException e) {
          throw new UncheckedIOException(e);
        }
        minio.register();
        tarn.schemas().create(ON_MINIO, SchemaDefinition.empty());
      }
      return ON_MINIO;
    }

    @Override
    public void close() throws IOException {
      tarn.close();
      System.err.print(server.stop().err());
      if (minio != null) {
        minio.close();
      }
      MoreFiles.deleteRecursively(folder, RecursiveDeleteOption.ALLOW_INSECURE);
    }
  }
}
