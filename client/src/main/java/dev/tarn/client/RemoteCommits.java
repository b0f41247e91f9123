package dev.tarn.client;

import dev.tarn.api.Name;
import dev.tarn.api.spi.Commits;
import dev.tarn.api.spi.Document;
import java.util.Map;
import java.util.UUID;

/** Commits to tables on a server. */
record RemoteCommits(Resource<Document> resource) implements Commits {
  @Override
  public Document load(Name table) {
    return resource.load(table);
  }

  @Override
  public Document commit(Name table, String request) {
    return resource.change(table, "commit", Map.of("request", request));
  }

  @Override
  public void report(Name table, UUID id) {
    resource.run(table, "report", Map.of("id", id.toString()));
  }
}
