package dev.tarn.providers.iceberg;

import dev.tarn.api.Name;
import dev.tarn.api.ObjectKind;
import dev.tarn.api.error.AlreadyExistsException;
import dev.tarn.api.error.ConflictException;
import dev.tarn.api.error.ForbiddenException;
import dev.tarn.api.error.InvalidArgumentException;
import dev.tarn.api.error.NotEmptyException;
import dev.tarn.api.error.NotFoundException;
import dev.tarn.api.error.OutcomeUnknownException;
import dev.tarn.api.error.StorageException;
import dev.tarn.api.error.TarnException;
import dev.tarn.api.error.UnsupportedException;
import dev.tarn.providers.source.Warehouse;
import dev.tarn.storage.Storage;
import java.io.Closeable;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.NoSuchFileException;
import java.util.List;
import java.util.function.Supplier;
import org.apache.iceberg.catalog.Catalog;
import org.apache.iceberg.catalog.Namespace;
import org.apache.iceberg.catalog.SupportsNamespaces;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.catalog.ViewCatalog;
import org.apache.iceberg.exceptions.BadRequestException;
import org.apache.iceberg.exceptions.CommitFailedException;
import org.apache.iceberg.exceptions.CommitStateUnknownException;
import org.apache.iceberg.exceptions.NamespaceNotEmptyException;
import org.apache.iceberg.exceptions.NoSuchIcebergTableException;
import org.apache.iceberg.exceptions.NoSuchIcebergViewException;
import org.apache.iceberg.exceptions.NoSuchNamespaceException;
import org.apache.iceberg.exceptions.NoSuchTableException;
import org.apache.iceberg.exceptions.NoSuchViewException;
import org.apache.iceberg.exceptions.ValidationException;

/**
 * An open Iceberg catalog, with its names and its exceptions in Tarn's terms.
 *
 * @param storage the way to its tables' files
 * @param connections closed after the catalog
 */
record Backend(
    Kind kind, Catalog catalog, Storage storage, boolean hasViews, Runnable connections) {
  enum Kind {
    JDBC,
    HIVE,
    REST
  }

  SupportsNamespaces namespaces() {
    return (SupportsNamespaces) catalog;
  }

  ViewCatalog views() {
    return (ViewCatalog) catalog;
  }

  static Namespace namespace(Name schema) {
    return Namespace.of(schema.parts().subList(2, schema.size()).toArray(String[]::new));
  }

  static TableIdentifier identifier(Name name) {
    return TableIdentifier.of(namespace(name.parent()), name.last());
  }

  /**
   * A JDBC catalog joins a namespace's levels with dots, so a level with one would be taken for
   * two.
   */
  boolean canSpell(Name schema) {
    List<String> levels = List.of(namespace(schema).levels());
    return switch (kind) {
      case JDBC -> levels.stream().noneMatch(level -> level.contains("."));
      case HIVE -> levels.size() == 1 && !levels.get(0).startsWith("@");
      case REST -> true;
    };
  }

  boolean hasSchema(Name schema) {
    return canSpell(schema)
        && ask(ObjectKind.SCHEMA, schema, () -> namespaces().namespaceExists(namespace(schema)));
  }

  /** Checks a name for a new table or view. Other backends than REST make a folder of it. */
  void checkNew(Name name) {
    if (!hasSchema(name.parent())) {
      throw new NotFoundException(ObjectKind.SCHEMA, name.parent());
    }
    if (kind != Kind.REST) {
      Warehouse.checkSegment(name);
    }
    if (kind == Kind.HIVE && !name.last().matches("\\w+")) {
      throw new InvalidArgumentException(
          "'%s' cannot be a name in a Hive metastore: use letters, digits and underscores."
              .formatted(name.last()));
    }
  }

  void act(ObjectKind about, Name name, Runnable call) {
    ask(
        about,
        name,
        () -> {
          call.run();
          return name;
        });
  }

  /** Makes a call about one object, which is what a refusal will name. */
  <T> T ask(ObjectKind about, Name name, Supplier<T> call) {
    try {
      return call.get();
    } catch (NoSuchIcebergTableException | NoSuchIcebergViewException e) {
      // Loading passes over what is not Iceberg's, so this comes from taking its name.
      throw new AlreadyExistsException(
          about,
          null,
          "The name %s is taken by something that is not Iceberg's.".formatted(name.display()));
    } catch (NoSuchTableException | NoSuchViewException e) {
      throw new NotFoundException(about, name);
    } catch (NoSuchNamespaceException e) {
      throw new NotFoundException(
          ObjectKind.SCHEMA, about == ObjectKind.SCHEMA ? name : name.parent());
    } catch (org.apache.iceberg.exceptions.AlreadyExistsException e) {
      throw new AlreadyExistsException(holder(about, String.valueOf(e.getMessage())), name);
    } catch (NamespaceNotEmptyException e) {
      throw new NotEmptyException(
          ObjectKind.SCHEMA,
          "Schema %s is not empty: %s".formatted(name.display(), e.getMessage()));
    } catch (CommitFailedException e) {
      throw new ConflictException(String.valueOf(e.getMessage()), e);
    } catch (CommitStateUnknownException e) {
      throw new OutcomeUnknownException(
          "The change to %s may or may not have been made. Load it to see."
              .formatted(name.display()));
    } catch (org.apache.iceberg.exceptions.NotFoundException e) {
      throw e.getCause() instanceof TarnException reason
          ? reason
          : new StorageException(
              String.valueOf(e.getMessage()), new NoSuchFileException(name.display()));
    } catch (UncheckedIOException e) {
      throw new StorageException(
          "Cannot use the files of %s: %s".formatted(name.display(), e.getMessage()), e);
    } catch (org.apache.iceberg.exceptions.ForbiddenException e) {
      throw new ForbiddenException(refusal(name, e), e);
    } catch (BadRequestException | ValidationException | IllegalArgumentException e) {
      throw new InvalidArgumentException(refusal(name, e), e);
    } catch (UnsupportedOperationException e) {
      throw new UnsupportedException(refusal(name, e), e);
    }
  }

  void close() {
    try {
      ((Closeable) catalog).close();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    } finally {
      connections.run();
    }
  }

  private static ObjectKind holder(ObjectKind about, String message) {
    if (message.contains("View with same name")) {
      return ObjectKind.VIEW;
    }
    return message.contains("Table with same name") ? ObjectKind.TABLE : about;
  }

  private static String refusal(Name name, RuntimeException failure) {
    return "The Iceberg catalog refuses this for %s: %s"
        .formatted(name.display(), failure.getMessage());
  }
}
