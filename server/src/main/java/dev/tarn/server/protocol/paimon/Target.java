package dev.tarn.server.protocol.paimon;

import dev.tarn.api.Name;
import dev.tarn.api.ObjectKind;
import dev.tarn.api.error.InvalidArgumentException;
import dev.tarn.api.error.NotFoundException;
import dev.tarn.api.spi.Document;
import dev.tarn.api.table.TableInfo;
import dev.tarn.core.provider.TableDocuments;
import dev.tarn.json.Fields;
import dev.tarn.json.paimon.TableCall;
import dev.tarn.server.http.Call;
import dev.tarn.server.http.Reply;
import java.util.List;
import java.util.UUID;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * The table that a request is for.
 *
 * @param branch null for the main one
 */
record Target(Call call, Name name, @Nullable String branch) {
  private static final Pattern BRANCHED = Pattern.compile("([^$]+)\\$branch_([^$]+)");

  /** The table in a request's path, where {@code t$branch_b} is a branch of {@code t}. */
  static Target of(Call call) {
    String object = call.segment("table");
    Matcher branched = BRANCHED.matcher(object);
    Name database = PaimonNames.database(call);
    return branched.matches()
        ? new Target(
            call,
            database.child(branched.group(1)),
            branched.group(2).equalsIgnoreCase("main") ? null : branched.group(2))
        : new Target(call, database.child(object), null);
  }

  /** Finds the table, even if its files are gone. */
  TableInfo load() {
    TableInfo table = on(() -> call.tarn().tables().load(name));
    if (!table.format().equals(PaimonProtocol.FORMAT)) {
      throw new NotFoundException(
          ObjectKind.TABLE,
          name,
          "Table %s has the format %s, not paimon.".formatted(name.display(), table.format()));
    }
    return table;
  }

  /** Returns the table's name, if the request is for the table as a whole. */
  Name whole() {
    if (branch != null) {
      throw new InvalidArgumentException(
          "This is done to a whole table, not to its branch '" + branch + "'.");
    }
    return load().name();
  }

  TableDocuments.Answer answer(TableCall.Action action, Fields body) {

    return on(() -> documents().ask(name, new TableCall(action, name, branch, body).text()));
  }

  Reply ask(TableCall.Action action, Fields body) {
    return Reply.json(200, answer(action, body).text());
  }

  Reply change(TableCall.Action action, Fields body) {
    return change(action, body, null);
  }

  /** Changes the table, if it has this id or none is given. */
  Reply change(TableCall.Action action, Fields body, @Nullable UUID id) {
    return Reply.json(200, on(() -> send(action, body, id)).text());
  }

  void create(Fields body) {
    send(TableCall.Action.CREATE, body, null);
  }

  TableDocuments documents() {
    return call.tarn().tableDocuments(PaimonProtocol.FORMAT);
  }

  private Document send(TableCall.Action action, Fields body, @Nullable UUID id) {
    return documents()
        .commit(
            List.of(
                new TableDocuments.Request(
                    name,
                    action == TableCall.Action.CREATE,
                    new TableCall(action, name, branch, body).text(),
                    id)))
        .get(0);
  }

  private <T> T on(Supplier<T> work) {
    return PaimonNames.on(ObjectKind.TABLE, name, work);
  }
}
