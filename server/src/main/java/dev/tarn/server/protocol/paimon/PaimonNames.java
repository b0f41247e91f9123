package dev.tarn.server.protocol.paimon;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.tarn.api.Audit;
import dev.tarn.api.Move;
import dev.tarn.api.Name;
import dev.tarn.api.ObjectInfo;
import dev.tarn.api.ObjectKind;
import dev.tarn.api.error.InvalidArgumentException;
import dev.tarn.api.error.NotFoundException;
import dev.tarn.json.Fields;
import dev.tarn.json.Json;
import dev.tarn.server.http.Call;
import dev.tarn.server.http.Warehouses;
import java.util.function.Consumer;
import java.util.function.Supplier;

/** Paimon's identifiers as Tarn's names. */
final class PaimonNames {
  private PaimonNames() {}

  static Name database(Call call) {
    return Warehouses.catalog(call).child(call.segment("database"));
  }

  static Name member(Call call, String parameter) {
    return database(call).child(call.segment(parameter));
  }

  static Name identifier(Call call, Fields identifier) {
    return Warehouses.catalog(call)
        .child(identifier.text("database"))
        .child(identifier.text("object"));
  }

  /** The name that a request gives a new table or view, in the database of its path. */
  static Name created(Call call) {
    Name name = identifier(call, call.body().object("identifier"));
    if (!name.parent().equals(database(call))) {
      throw call.body().invalid("identifier", "must name the database of the request's path");
    }
    return checkNew(name);
  }

  static Name checkNew(Name name) {
    if (!canSpell(name.last())) {
      throw new InvalidArgumentException(
          "The name '%s' must not hold a $, with which Paimon selects a branch or a system table."
              .formatted(name.last()));
    }
    return name;
  }

  /** Whether a client can ask for a table or a view of this name. */
  static boolean canSpell(String name) {
    return !name.contains("$");
  }

  /** Works on an object which for a client is just as missing if its database is. */
  static <T> T on(ObjectKind kind, Name name, Supplier<T> work) {
    try {
      return work.get();
    } catch (NotFoundException e) {
      throw e.kind() == kind ? e : new NotFoundException(kind, name, e.getMessage());
    }
  }

  /**
   * Moves an object. A client takes any 404 to mean that the source is missing, and may ignore
   * that.
   */
  static void rename(Call call, Consumer<Move> alter) {
    Name target = checkNew(identifier(call, call.body().object("destination")));
    try {
      call.tarn().schemas().load(target.parent());
    } catch (NotFoundException e) {
      throw new InvalidArgumentException(
          "Cannot rename to %s. %s".formatted(target.display(), e.getMessage()), e);
    }
    alter.accept(new Move(target));
  }

  /**
   * The start of an object's description. A client shows {@code owner} in place of the option of
   * that name.
   */
  static ObjectNode audited(Call call, ObjectInfo object) {
    Audit audit = object.audit();
    // A client copies it among a table's options, which cannot be null.
    String owner =
        call.requiresSignIn()
            ? requireNonNullElse(call.tarn().ownerOf(object), Audit.ANONYMOUS)
            : audit.createdBy();
    return Json.object()
        .put("name", object.name().last())
        .put("owner", object.properties().getOrDefault("owner", owner))
        .put("createdAt", audit.createdAt().toEpochMilli())
        .put("createdBy", audit.createdBy())
        .put("updatedAt", audit.updatedAt().toEpochMilli())
        .put("updatedBy", audit.updatedBy());
  }
}
