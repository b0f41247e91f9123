package dev.tarn.bench;

import dev.tarn.api.Name;
import dev.tarn.api.ObjectKind;
import dev.tarn.api.ObjectRef;
import dev.tarn.api.PrincipalChange;
import dev.tarn.api.Tarn;
import dev.tarn.api.access.Grant;
import dev.tarn.api.access.PrincipalDefinition;
import dev.tarn.api.access.Privilege;
import dev.tarn.api.access.Tokens;
import dev.tarn.bench.Report.Baseline;
import dev.tarn.bench.Wrk.Pace;
import io.zonky.test.db.postgres.embedded.EmbeddedPostgres;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Loads, lists, commits and creates on 1,000 tables, and the memory that they leave in use. */
final class RequestsPart {
  private static final int LOADERS = 16;
  private static final int LISTERS = 4;
  private static final int WRITERS = 8;
  private static final Pattern TOKEN = Pattern.compile("tarn_\\S+");

  private final Rig rig;
  private final Wrk wrk;

  /** What a server does through Iceberg's protocol. */
  private record Figures(Pace load, Pace list, Pace commit, Pace create, double megabytes) {}

  RequestsPart(Rig rig, Wrk wrk) {
    this.rig = rig;
    this.wrk = wrk;
  }

  void run() throws IOException {
    Figures reference;
    try (Server server = rig.reference(rig.newFolder())) {
      reference = figures(server, Workloads.reference());
    }
    Baseline floor;
    try (Server server = rig.floor()) {
      floor =
          new Baseline(
              "floor", wrk.measure(server, Workloads.iceberg().load(), LOADERS).perSecond());
    }
    Figures tarn;
    try (Server server = rig.tarn(rig.newFolder())) {
      tarn = figures(server, Workloads.iceberg());
      reportLoad("Iceberg", tarn.load(), reference.load(), floor);
      for (Workloads other : Workloads.others()) {
        other.fill(server, Workloads.TABLES);
        reportLoad(
            other.protocol(), wrk.measure(server, other.load(), LOADERS), reference.load(), floor);
      }
    }
    Report.atLeast(
        0.85,
        "Load, with a token and grants",
        loadWithGrants().perSecond(),
        "/s",
        new Baseline("without", tarn.load().perSecond()));
    compare(3, "Load, on PostgreSQL", loadOnPostgres(), reference.load());
    compare(10, "List 1,000 tables", tarn.list(), reference.list());
    compare(5, "Commit", tarn.commit(), reference.commit());
    compare(5, "Create", tarn.create(), reference.create());
    Report.atMost(
        0.5,
        "Memory after the load",
        tarn.megabytes(),
        " MB",
        new Baseline("reference", reference.megabytes()));
  }

  private Figures figures(Server server, Workloads workloads) throws IOException {
    workloads.fill(server, Workloads.TABLES);
    return new Figures(
        wrk.measure(server, workloads.load(), LOADERS),
        wrk.measure(server, workloads.list(), LISTERS),
        wrk.measure(server, workloads.commit(), WRITERS),
        wrk.measure(server, workloads.create(), WRITERS),
        server.residentMegabytes());
  }

  /** As a user who has the privileges through a role. */
  private Pace loadWithGrants() throws IOException {
    try (Server server = rig.tarn(rig.newFolder(), "--auth")) {
      String administrator =
          TOKEN.matcher(server.output()).results().findFirst().orElseThrow().group();
      server.signIn(administrator);
      Workloads.iceberg().fill(server, Workloads.TABLES);
      try (Tarn tarn = Tarn.connect(server.url(), administrator)) {
        Name user = Name.of("default", "analyst");
        ObjectRef role = new ObjectRef(ObjectKind.ROLE, Name.of("default", "reader"));
        ObjectRef catalog = new ObjectRef(ObjectKind.CATALOG, Name.of("default", "main"));
        tarn.roles().create(role.name(), PrincipalDefinition.EMPTY);
        tarn.users().create(user, PrincipalDefinition.EMPTY);
        tarn.users()
            .alter(user, List.of(new PrincipalChange.Join(ObjectKind.ROLE, role.name().last())));
        tarn.access()
            .change(
                List.of(),
                Stream.of(Privilege.USE_CATALOG, Privilege.USE_SCHEMA, Privilege.SELECT_TABLE)
                    .map(privilege -> Grant.allow(catalog, role, privilege))
                    .toList());
        Instant expiry = Instant.now().plus(Duration.ofDays(1));
        server.signIn(
            tarn.tokens().create(new Tokens.Request(user.last(), false, null, expiry)).secret());
      }
      return wrk.measure(server, Workloads.iceberg().load(), LOADERS);
    }
  }

  private Pace loadOnPostgres() throws IOException {
    try (EmbeddedPostgres postgres = EmbeddedPostgres.start();
        Server server =
            rig.tarn(rig.newFolder(), "--store", postgres.getJdbcUrl("postgres", "postgres"))) {
      Workloads.iceberg().fill(server, Workloads.TABLES);
      return wrk.measure(server, Workloads.iceberg().load(), LOADERS);
    }
  }

  private static void reportLoad(String protocol, Pace tarn, Pace reference, Baseline floor) {
    String work = "Load, " + protocol;
    compare(8, work, tarn, reference);
    Report.atLeast(0.7, work, tarn.perSecond(), "/s", floor);
    Report.atMost(
        0.5,
        work + ", p99",
        tarn.p99Millis(),
        " ms",
        new Baseline("reference", reference.p99Millis()));
  }

  private static void compare(double times, String work, Pace tarn, Pace reference) {
    Report.atLeast(
        times, work, tarn.perSecond(), "/s", new Baseline("reference", reference.perSecond()));
  }
}
