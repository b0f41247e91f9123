package dev.tarn.providers.paimon;

import dev.tarn.api.Name;
import dev.tarn.api.ObjectKind;
import dev.tarn.api.error.AlreadyExistsException;
import dev.tarn.api.error.ConflictException;
import dev.tarn.api.error.ForbiddenException;
import dev.tarn.api.error.InvalidArgumentException;
import dev.tarn.api.error.NotEmptyException;
import dev.tarn.api.error.NotFoundException;
import dev.tarn.api.error.TarnException;
import dev.tarn.formats.paimon.PaimonFailures;
import dev.tarn.providers.source.Warehouse;
import dev.tarn.storage.Storage;
import java.sql.SQLException;
import java.util.Optional;
import java.util.concurrent.Callable;
import org.apache.hadoop.hive.metastore.api.InvalidObjectException;
import org.apache.hadoop.hive.metastore.api.InvalidOperationException;
import org.apache.paimon.catalog.Catalog;
import org.apache.paimon.catalog.Identifier;
import org.apache.paimon.hive.HiveCatalog;
import org.apache.paimon.jdbc.JdbcCatalog;
import org.apache.paimon.rest.exceptions.BadRequestException;
import org.apache.paimon.rest.exceptions.NotImplementedException;
import org.apache.paimon.rest.exceptions.RESTException;
import org.apache.thrift.TException;
import org.jspecify.annotations.Nullable;

/** An open Paimon catalog, with its names and its exceptions in Tarn's terms. */
record Backend(Kind kind, Catalog catalog, Storage storage) {
  enum Kind {
    FILESYSTEM,
    JDBC,
    HIVE,
    REST
  }

  /** A call that gives nothing back. */
  interface Action {
    void run() throws Exception;
  }

  static Identifier identifier(Name name) {
    return Identifier.create(name.parent().last(), name.last());
  }

  /** A table's branch; null is the main one. */
  static Identifier identifier(Name name, @Nullable String branch) {
    return new Identifier(name.parent().last(), name.last(), branch);
  }

  /**
   * To Paimon, {@code sys} is a database of its own, and a {@code $} starts a branch or a system
   * table.
   */
  boolean canSpell(Name name) {
    return !name.parts().get(2).equals(Catalog.SYSTEM_DATABASE_NAME)
        && (name.size() == 3 || !name.last().contains("$"))
        && name.parts().stream()
            .skip(2)
            .allMatch(
                part ->
                    switch (kind) {
                      case FILESYSTEM, JDBC -> Warehouse.isSegment(part);
                      case HIVE -> part.matches("\\w+");
                      case REST -> true;
                    });
  }

  void checkNew(Name name) {
    if (!canSpell(name)) {
      throw new InvalidArgumentException(
          "The Paimon catalog %s cannot keep the name '%s'. Use letters, digits and underscores, and not 'sys'."
              .formatted(name.prefix(2).display(), name.last()));
    }
  }

  /** What a call gives, unless the object that it loads is missing. */
  <T> Optional<T> find(ObjectKind about, Name name, Callable<T> load) {
    try {
      return canSpell(name) ? Optional.of(ask(about, name, load)) : Optional.empty();
    } catch (NotFoundException e) {
      return Optional.empty();
    }
  }

  void act(ObjectKind about, Name name, Action action) {
    ask(
        about,
        name,
        () -> {
          action.run();
          return name;
        });
  }

  /** Changes a table or a view under the lock that the catalog's other clients take, if any. */
  <T> T locked(ObjectKind about, Name name, @Nullable String branch, Callable<T> change) {
    Identifier object = identifier(name, branch);
    return ask(
        about,
        name,
        () ->
            switch (kind) {
              case JDBC -> ((JdbcCatalog) catalog).runWithLock(object, change);
              case HIVE -> ((HiveCatalog) catalog).runWithLock(object, change);
              case FILESYSTEM, REST -> change.call();
            });
  }

  /** Makes a call about one object, which is what a refusal will name. */
  <T> T ask(ObjectKind about, Name name, Callable<T> call) {
    try {
      return call.call();
    } catch (TarnException e) {
      throw e;
    } catch (Catalog.DatabaseNotExistException e) {
      throw new NotFoundException(ObjectKind.SCHEMA, name.prefix(Math.min(3, name.size())));
    } catch (Catalog.TableNotExistException | Catalog.ViewNotExistException e) {
      throw new NotFoundException(about, name);
    } catch (Catalog.DatabaseAlreadyExistException
        | Catalog.TableAlreadyExistException
        | Catalog.ViewAlreadyExistException e) {
      throw new AlreadyExistsException(about, name);
    } catch (Catalog.DatabaseNotEmptyException e) {
      throw new NotEmptyException(
          ObjectKind.SCHEMA,
          "Schema %s is not empty. Drop its contents first, or drop it with cascade or force."
              .formatted(name.display()));
    } catch (Catalog.DatabaseNoPermissionException
        | Catalog.TableNoPermissionException
        | Catalog.ViewNoPermissionException e) {
      throw new ForbiddenException(
          "The Paimon catalog refuses this for %s: %s".formatted(name.display(), e.getMessage()),
          e);
    } catch (Exception e) {
      for (Throwable cause = e; cause != null; cause = cause.getCause()) {
        if (cause instanceof org.apache.hadoop.hive.metastore.api.AlreadyExistsException) {
          throw new AlreadyExistsException(
              about,
              null,
              "The name %s is taken by something that is not Paimon's.".formatted(name.display()));
        }
        if (cause instanceof InvalidObjectException || cause instanceof InvalidOperationException) {
          throw new InvalidArgumentException(
              "The metastore refuses this for %s: %s".formatted(name.display(), cause.getMessage()),
              e);
        }
        if (String.valueOf(cause.getMessage()).startsWith("Acquire lock failed")) {
          throw new ConflictException(
              "Another client holds the catalog's lock on %s. Try again.".formatted(name.display()),
              e);
        }
        if (isOutage(cause)) {
          throw new IllegalStateException(e);
        }
      }
      // The library refuses bad input with all kinds of exception.
      return PaimonFailures.explained(
          () -> {
            throw e;
          });
    }
  }

  private static boolean isOutage(Throwable cause) {
    return cause instanceof SQLException
        || cause instanceof TException
        || cause instanceof java.net.SocketException
        || (cause instanceof RESTException
            && !(cause instanceof BadRequestException || cause instanceof NotImplementedException));
  }
}
