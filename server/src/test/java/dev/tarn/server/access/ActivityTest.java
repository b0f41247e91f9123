package dev.tarn.server.access;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tarn.api.ObjectKind;
import dev.tarn.api.Tarn;
import dev.tarn.api.access.Privilege;
import dev.tarn.api.activity.Activity;
import dev.tarn.api.activity.Trash;
import dev.tarn.api.error.NotFoundException;
import dev.tarn.json.Json;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.util.Iterator;
import java.util.List;
import java.util.UUID;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

class ActivityTest extends Guarded {
  @Test
  void historySearchAndDroppedObjectsShowOnlyWhatTheCallerMaySee() {
    long start = admin.tarn().activity().position();
    createTable(admin, "plans_secret", "csv");
    createTable(admin, "plans_shared", "csv");
    UUID gone = createTable(admin, "plans_gone", "csv").id();
    admin.tarn().tables().drop(SCHEMA.child("plans_gone"));
    admin.grant(
        "ana", ObjectKind.TABLE, "default.main.default.plans_shared", Privilege.SELECT_TABLE);
    admin.grant("ana", ObjectKind.SCHEMA, "default.main.default", Privilege.CREATE_TABLE);
    UUID own = createTable(ana, "plans_mine", "csv").id();
    Tarn tarn = ana.tarn();
    tarn.tables().drop(SCHEMA.child("plans_mine"));

    Activity.Batch seen = tarn.activity().changes(start, 100);
    assertThat(seen.events())
        .extracting(event -> event.action() + " " + event.object().name().last())
        .containsExactly("CREATE plans_shared", "CREATE plans_mine", "DROP plans_mine");
    assertThat(seen.position()).isEqualTo(admin.tarn().activity().position());
    assertThat(tarn.activity().history(null, 0, 100).toString())
        .doesNotContain("plans_secret", "plans_gone", "TOKEN");
    assertThatThrownBy(() -> tarn.activity().history(SCHEMA.child("plans_secret"), 0, 10))
        .isInstanceOf(NotFoundException.class);
    assertThat(tarn.search("default", "plans", 10))
        .extracting(hit -> hit.object().name().last())
        .containsExactly("plans_shared");
    assertThat(tarn.trash().list()).extracting(Trash.Item::id).containsExactly(own);
    assertForbidden(() -> tarn.trash().restore(gone, null));
    assertThat(tarn.trash().restore(own, null)).isEqualTo(table("plans_mine"));
  }

  @Test
  @Timeout(60)
  void aStreamResumesWhereItWasAndEndsWithItsToken() throws Exception {
    admin.grant("ana", ObjectKind.SCHEMA, "default.main.default", Privilege.SELECT_TABLE);
    String last;
    try (Stream<String> lines = stream()) {
      createTable(admin, "first", "csv");
      List<String> event = lines.dropWhile(line -> !line.startsWith("data:")).limit(1).toList();
      assertThat(event.get(0)).contains("\"CREATE\"", "first");
      last =
          Json.parse(event.get(0).substring("data:".length()).getBytes(UTF_8), "An event")
              .path("position")
              .asText();
    }
    createTable(admin, "second", "csv");

    try (Stream<String> lines = stream("Last-Event-ID", last)) {
      Iterator<String> events = lines.filter(line -> line.startsWith("data:")).iterator();
      assertThat(events.next()).contains("second");
      createTable(admin, "third", "csv");
      assertThat(events.next()).contains("third");

      admin.tarn().users().drop(ANA.name());
      createTable(admin, "fourth", "csv");
      assertThat(events).isExhausted();
    }
  }

  private Stream<String> stream(String... header) throws Exception {
    HttpRequest.Builder request =
        HttpRequest.newBuilder(URI.create(ana.url() + "/api/tarn/v1/changes/stream"))
            .header("Authorization", "Bearer " + ana.token());
    return HttpClient.newHttpClient()
        .send(
            (header.length == 0 ? request : request.headers(header)).build(),
            HttpResponse.BodyHandlers.ofLines())
        .body();
  }
}
