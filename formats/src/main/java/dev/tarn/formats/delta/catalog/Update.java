package dev.tarn.formats.delta.catalog;

import dev.tarn.api.error.InvalidArgumentException;
import dev.tarn.api.table.TableDefinition;
import dev.tarn.json.Fields;
import dev.tarn.json.delta.DeltaRequest;
import dev.tarn.json.delta.RatifiedCommit;
import java.util.UUID;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * A change to a table.
 *
 * @param describe gives the table's new description
 * @param published the version up to which commits are now in the log's folder
 */
record Update(
    UUID tableId,
    @Nullable String etag,
    UnaryOperator<TableDefinition> describe,
    @Nullable RatifiedCommit commit,
    @Nullable Uniform uniform,
    @Nullable Long published) {

  static Update of(DeltaRequest.Ratify request) {
    DeltaRequest.Description description = request.description();
    DeltaRequest.Conversion conversion = request.conversion();
    RatifiedCommit commit = request.commit();
    if (commit == null && (description != null || conversion != null)) {
      throw new InvalidArgumentException("A table's description changes only with a commit.");
    }
    return new Update(
        request.tableId(),
        null,
        description == null ? UnaryOperator.identity() : description::appliedTo,
        // Any client can send a request in this form, so it gets the checks of the other.
        commit == null ? null : RatifiedCommit.read(Fields.of(commit.json(), "commit")),
        conversion == null ? null : Uniform.of(conversion),
        request.published());
  }
}
