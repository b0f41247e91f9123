package dev.tarn.formats.paimon;

import dev.tarn.api.Name;
import dev.tarn.api.error.ConflictException;
import dev.tarn.api.error.ForbiddenException;
import dev.tarn.api.error.InvalidArgumentException;
import dev.tarn.api.error.NotFoundException;
import dev.tarn.api.spi.Commits;
import dev.tarn.json.Fields;
import dev.tarn.json.paimon.TableCall;
import java.util.List;
import org.apache.paimon.Snapshot;
import org.apache.paimon.catalog.SnapshotCommit;
import org.apache.paimon.partition.PartitionStatistics;
import org.apache.paimon.rest.requests.AlterTableRequest;
import org.apache.paimon.rest.requests.CommitTableRequest;
import org.apache.paimon.schema.SchemaChange;
import org.jspecify.annotations.Nullable;

/** Commits a snapshot as a REST client does, so that the catalog's lock is held meanwhile. */
final class CatalogCommit implements SnapshotCommit {
  private final Commits commits;
  private final Name table;
  private boolean mayHaveCommitted;

  CatalogCommit(Commits commits, Name table) {
    this.commits = commits;
    this.table = table;
  }

  /** Has the catalog commit the next schema, as it may keep a copy of the columns. */
  void alter(List<SchemaChange> changes) {
    Fields body = Fields.of(PaimonJson.write(new AlterTableRequest(changes)), "");
    commits.commit(table, new TableCall(TableCall.Action.ALTER, table, null, body).text());
  }

  /** Whether a snapshot was taken, or was sent and got no clear answer. */
  boolean mayHaveCommitted() {
    return mayHaveCommitted;
  }

  @Override
  public boolean commit(
      @Nullable String base,
      Snapshot snapshot,
      String branch,
      List<PartitionStatistics> statistics) {
    Fields body =
        Fields.of(PaimonJson.write(new CommitTableRequest(null, base, snapshot, statistics)), "");
    try {
      String request = new TableCall(TableCall.Action.COMMIT, table, null, body).text();
      boolean taken =
          PaimonJson.parse(commits.commit(table, request).text()).path("success").asBoolean();
      mayHaveCommitted |= taken;
      return taken;
    } catch (ConflictException e) {
      return false;
    } catch (InvalidArgumentException | ForbiddenException | NotFoundException e) {
      throw new GuardedCommit.Refusal(e);
    } catch (RuntimeException e) {
      mayHaveCommitted = true;
      throw e;
    }
  }

  @Override
  public void close() {}
}
