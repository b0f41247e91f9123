package dev.tarn.formats.paimon;

import com.fasterxml.jackson.databind.JsonNode;
import dev.tarn.api.error.ConflictException;
import dev.tarn.api.error.OutcomeUnknownException;
import dev.tarn.json.Json;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.time.Duration;
import java.util.Optional;
import java.util.UUID;
import java.util.stream.LongStream;
import org.apache.paimon.CoreOptions;
import org.apache.paimon.Snapshot;
import org.apache.paimon.fs.Path;
import org.apache.paimon.schema.SchemaManager;
import org.apache.paimon.schema.SchemaValidation;
import org.apache.paimon.schema.TableSchema;
import org.apache.paimon.table.sink.TableCommitImpl;
import org.apache.paimon.utils.SnapshotManager;

/**
 * Empties a table and gives it an unrelated schema, whole or not at all, though that takes two of
 * Paimon's files. The schema is first checked and put in a note. The empty snapshot is the commit
 * point: without it the note means nothing, and with it whoever finds the note commits the schema.
 *
 * @param user names the empty snapshot
 * @param base the latest snapshot when the replace began, or 0
 */
record Replacement(TableFolder folder, TableSchema schema, String user, long base) {
  /** Where the note is, in a table's folder. Paimon passes over it. */
  static final String NOTE = "schema/replacement";

  private static final String USER = "replace-";

  /** After this long, nobody is still about to commit a note's snapshot. */
  private static final Duration ABANDONED = Duration.ofHours(1);

  /** Refuses a schema for each reason that Paimon would have when it is committed. */
  static Replacement plan(TableFolder folder, TableSchema schema) {
    SchemaManager schemas = folder.schemas();
    SchemaValidation.validateTableSchema(schema);
    SchemaValidation.validateHistoricalIcebergTypes(
        schemas::listAll, new CoreOptions(schema.options()));
    SchemaValidation.validateFallbackBranch(schemas, schema);
    return new Replacement(folder, schema, USER + UUID.randomUUID(), latest(folder));
  }

  static boolean made(Snapshot snapshot) {
    return snapshot.commitUser().startsWith(USER);
  }

  static boolean isPending(TableFolder folder) {
    return PaimonFailures.explained(() -> folder.io().exists(note(folder)));
  }

  /** Finishes a replace that was cut short after its commit point. Says if its note is gone. */
  static boolean settle(TableFolder folder) {
    return isPending(folder)
        && PaimonFailures.explained(
            () -> {
              Optional<Replacement> pending = read(folder);
              return pending.isPresent() && pending.get().settle();
            });
  }

  void apply() throws IOException {
    folder.requireExclusiveWrites();
    String text =
        Json.object()
            .put("user", user)
            .put("base", base)
            .set("schema", PaimonJson.parse(schema.toString()))
            .toString();
    folder.io().overwriteFileUtf8(note(folder), text);
    try {
      truncate();
    } catch (RuntimeException e) {
      if (!isCommitted()) {
        // The note stays, for a snapshot that an object store has yet to show.
        throw e;
      }
    }
    try {
      finish();
    } catch (Exception e) {
      throw new OutcomeUnknownException(
          "The table is emptied, and gets its new schema when it is next loaded. "
              + PaimonFailures.explain(e).getMessage(),
          e);
    }
  }

  private boolean settle() throws Exception {
    if (isCommitted()) {
      finish();
      return true;
    }
    return System.currentTimeMillis() - schema.timeMillis() > ABANDONED.toMillis()
        && folder.io().delete(note(folder), false);
  }

  /** Any number of processes may do this at once. */
  private void finish() throws Exception {
    for (long last = folder.schema().id(); !hasLanded(last); last = folder.schema().id()) {
      if (folder.snapshots().latestSnapshot().commitUser().equals(user)) {
        folder.schemas().commit(TableSchema.create(last + 1, schema.toSchema()));
      } else {
        // A writer that goes straight to the folder has come in between, with the old columns.
        truncate();
      }
    }
    if (read(folder).filter(noted -> noted.user.equals(user)).isPresent()) {
      folder.io().deleteQuietly(note(folder));
    }
  }

  private void truncate() {
    GuardedCommit unlessDone =
        new GuardedCommit(
            snapshot -> {
              if (isCommitted() && hasLanded(folder.schema().id())) {
                throw new GuardedCommit.Refusal(new ConflictException("It is done already."));
              }
            },
            null);
    PaimonFailures.run(
        () -> {
          try (TableCommitImpl commit = folder.table(unlessDone).newCommit(user)) {
            unlessDone.run(commit::truncateTable);
          } catch (GuardedCommit.Refusal done) {
            // Another process finished first, and the rows that are there belong to the new schema.
          }
        });
  }

  private boolean isCommitted() {
    SnapshotManager snapshots = folder.snapshots();
    return LongStream.rangeClosed(base + 1, latest(folder))
        .anyMatch(
            id -> snapshots.snapshotExists(id) && snapshots.snapshot(id).commitUser().equals(user));
  }

  private boolean hasLanded(long lastSchema) {
    return LongStream.rangeClosed(schema.id(), lastSchema)
        .anyMatch(id -> folder.schemas().schema(id).toSchema().equals(schema.toSchema()));
  }

  private static Optional<Replacement> read(TableFolder folder) throws IOException {
    try {
      JsonNode note = PaimonJson.parse(folder.io().readFileUtf8(note(folder)));
      return Optional.of(
          new Replacement(
              folder,
              TableSchema.fromJson(note.path("schema").toString()),
              note.path("user").asText(),
              note.path("base").asLong()));
    } catch (FileNotFoundException e) {
      return Optional.empty();
    }
  }

  private static long latest(TableFolder folder) {
    Long id = folder.snapshots().latestSnapshotId();
    return id == null ? 0 : id;
  }

  private static Path note(TableFolder folder) {
    return new Path(folder.path(), NOTE);
  }
}
