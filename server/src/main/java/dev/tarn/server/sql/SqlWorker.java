package dev.tarn.server.sql;

import dev.tarn.api.Tarn;
import dev.tarn.api.error.TarnException;
import dev.tarn.api.rows.RowReader;
import dev.tarn.api.view.ViewInfo;
import dev.tarn.engine.SqlSession;
import dev.tarn.engine.duckdb.DuckDbPool;
import dev.tarn.engine.duckdb.Limits;
import dev.tarn.engine.duckdb.RowSet;
import dev.tarn.engine.sql.Scope;
import dev.tarn.json.ModelJson;
import dev.tarn.json.RowLines;
import dev.tarn.server.worker.Assignment;
import dev.tarn.server.worker.Unfinished;
import dev.tarn.server.worker.WorkerLoop;
import dev.tarn.server.worker.WorkerPort.Pass;
import java.io.IOException;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;

/**
 * A worker process that runs statements. Each has its own session and database, which end with it.
 */
public final class SqlWorker {
  /** With less for each thread, DuckDB runs out of memory where fewer threads would not. */
  private static final long BYTES_PER_THREAD = 256L << 20;

  private final Assignment assignment;
  private final DuckDbPool pool;
  private final IdentityHashMap<Tarn, Pass> passes = new IdentityHashMap<>();

  private SqlWorker(Assignment assignment, DuckDbPool pool) {
    this.pool = pool;
    this.assignment = assignment;
  }

  public static void main(String[] arguments) {
    DuckDbPool pool = new DuckDbPool();
    WorkerLoop.serve(assignment -> new SqlWorker(assignment, pool).run());
  }

  private void run() throws IOException, Unfinished {
    if (HealthTask.is(assignment)) {
      HealthTask.perform(assignment);
      return;
    }
    SqlRequest request = ModelJson.read(assignment.request(), SqlRequest.class);
    Set<Path> folders = new HashSet<>();
    while (true) {
      try {
        answer(request, limits(request, folders));
        return;
      } catch (Limits.FolderNeeded e) {
        folders.add(e.folder());
      }
    }
  }

  private void answer(SqlRequest request, Limits limits) throws IOException, Unfinished {
    Scope scope = Scope.confined(connect(request.caller()), request.schema(), this::ownerOf);
    List<String> remarks = new CopyOnWriteArrayList<>();
    SqlSession session = new SqlSession(scope, pool, limits, remarks::add);
    assignment.whenStopped(session::cancel);
    try (RowSet result = session.run(request.statement());
        RowReader rows = result.rows()) {
      RowLines.write(rows, remarks, assignment.output());
    } catch (TarnException e) {
      Limits.Exceeded exceeded = Limits.Exceeded.behind(e).orElseThrow(() -> e);
      throw new Unfinished(exceeded.isSpill() ? Unfinished.Reason.SPILL : Unfinished.Reason.MEMORY);
    }
  }

  private Optional<Tarn> ownerOf(ViewInfo view, Tarn reader) {
    Pass own = Objects.requireNonNull(passes.get(reader));
    SqlRequest.ViewQuestion question = new SqlRequest.ViewQuestion(view.name(), view.query(), own);
    Pass lent = ModelJson.read(assignment.ask(ModelJson.write(question)), Pass.class);
    return lent.equals(own) ? Optional.empty() : Optional.of(connect(lent));
  }

  private Tarn connect(Pass pass) {
    Tarn tarn = pass.connect();
    passes.put(tarn, pass);
    return tarn;
  }

  private static Limits limits(SqlRequest request, Set<Path> folders) {
    int cores = Runtime.getRuntime().availableProcessors();
    int threads = (int) Math.max(1, Math.min(cores, request.memoryBytes() / BYTES_PER_THREAD));
    return new Limits(
        request.memoryBytes(), threads, request.spillBytes(), true, Set.copyOf(folders));
  }
}
