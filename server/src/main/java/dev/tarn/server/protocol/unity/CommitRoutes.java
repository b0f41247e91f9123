package dev.tarn.server.protocol.unity;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import dev.tarn.api.Name;
import dev.tarn.api.error.InvalidArgumentException;
import dev.tarn.api.table.TableInfo;
import dev.tarn.json.Fields;
import dev.tarn.json.Ids;
import dev.tarn.json.Json;
import dev.tarn.json.delta.CommitTail;
import dev.tarn.json.delta.RatifiedCommit;
import dev.tarn.server.http.Call;
import dev.tarn.server.http.Routes;
import dev.tarn.storage.Location;
import java.util.Comparator;
import java.util.List;

/** Catalog-managed Delta tables in the classic API, whose commits name a table by its id. */
final class CommitRoutes {
  private CommitRoutes() {}

  static void add(Routes routes) {
    routes.post("/staging-tables", CommitRoutes::stage);
    routes.get("/delta/preview/commits", CommitRoutes::list);
    routes.post("/delta/preview/commits", Routes.answering(Json.object(), CommitRoutes::commit));
  }

  static TableInfo createStaged(Call call, Name name) {
    new DeltaTables(call.tarn()).create(name, ClassicRequests.create(call.body()));
    return call.tarn().tables().load(name);
  }

  private static JsonNode stage(Call call) {
    Name name = UnityRequests.newMember(call, call.body());
    Fields staged = new DeltaTables(call.tarn()).stage(name);
    return Json.object()
        .put("name", name.last())
        .put("catalog_name", name.prefix(2).last())
        .put("schema_name", name.parent().last())
        .put("id", staged.text("table-id"))
        .put("staging_location", staged.text("location"));
  }

  private static JsonNode list(Call call) {
    Fields body = call.body();
    long start = body.longInteger("start_version");
    long end = body.has("end_version") ? body.longInteger("end_version") : Long.MAX_VALUE;
    if (start < 0) {
      throw body.invalid("start_version", "must not be negative");
    }
    if (end < start) {
      throw body.invalid("end_version", "must not be below 'start_version'");
    }
    TableInfo table = table(call);
    CommitTail tail =
        CommitTail.in(new DeltaTables(call.tarn()).document(table))
            .orElseThrow(() -> notStaged(table));
    List<RatifiedCommit> commits =
        tail.unpublished().stream()
            .filter(commit -> commit.version() >= start && commit.version() <= end)
            .sorted(Comparator.comparingLong(RatifiedCommit::version).reversed())
            .toList();
    return Json.object()
        .put("latest_table_version", tail.latest())
        .set("commits", Json.array(commits, commit -> commit.json(ClassicRequests::spell)));
  }

  private static void commit(Call call) {
    Location uri = Location.parse(call.body().text("table_uri"));
    TableInfo table = table(call);
    if (!uri.equals(Location.parse(requireNonNull(table.location())))) {
      throw call.body()
          .invalid(
              "table_uri",
              "must be %s, the location of %s".formatted(table.location(), table.name().display()));
    }
    new DeltaTables(call.tarn()).commit(table, ClassicRequests.commit(call.body()));
  }

  private static TableInfo table(Call call) {
    TableInfo table = call.tarn().tables().loadById(Ids.parse(call.body().text("table_id")));
    if (!DeltaTables.isDelta(table) || !table.managed()) {
      throw notStaged(table);
    }
    return table;
  }

  private static InvalidArgumentException notStaged(TableInfo table) {
    return new InvalidArgumentException(
        "Only a managed Delta table that was staged has its commits in the catalog, and %s is not one. Use its own files."
            .formatted(table.name().display()));
  }
}
