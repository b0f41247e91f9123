package dev.tarn.formats.delta;

import static dev.tarn.formats.delta.TestCatalog.TABLE;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.tarn.api.Name;
import dev.tarn.api.error.ConflictException;
import dev.tarn.api.error.InvalidArgumentException;
import dev.tarn.api.error.OutcomeUnknownException;
import dev.tarn.api.rows.Row;
import dev.tarn.api.rows.RowReader;
import dev.tarn.api.rows.TableRows;
import dev.tarn.api.spi.Commits;
import dev.tarn.api.spi.Document;
import dev.tarn.api.table.TableDefinition;
import dev.tarn.api.table.TableInfo;
import dev.tarn.core.Session;
import dev.tarn.core.format.TableState;
import dev.tarn.core.provider.TableDocuments;
import dev.tarn.core.store.sql.SqlStore;
import dev.tarn.formats.mirror.MirrorSource;
import dev.tarn.formats.mirror.SourceHistory;
import dev.tarn.formats.rows.LocalTables;
import dev.tarn.formats.rows.WriteLimits;
import dev.tarn.json.Fields;
import dev.tarn.json.Json;
import dev.tarn.json.delta.CommitTail;
import dev.tarn.json.delta.DeltaRequest;
import dev.tarn.json.delta.RatifiedCommit;
import dev.tarn.storage.Location;
import dev.tarn.storage.local.LocalStorage;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Function;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The Java API's rows, on a table whose commits go through the catalog. */
class CatalogLogTest {
  private static final JsonNode VARCHAR =
      json(
          "{'type':'struct','fields':[{'name':'id','type':'string','nullable':true,'metadata':{'__CHAR_VARCHAR_TYPE_STRING':'varchar(3)'}}]}");

  @TempDir Path folder;
  private TestCatalog catalog;
  private TableInfo table;
  private LogFolder log;

  @BeforeEach
  void stageAndCreate() throws IOException {
    catalog = new TestCatalog(folder, new DeltaFormat(LocalStorage.INSTANCE));
    TableDocuments documents = ((Session) catalog.tarn).tableDocuments("delta");
    JsonNode staged = json(documents.stage(TABLE, "").text());
    JsonNode features = staged.get("required-protocol");
    JsonNode columns =
        json(
            "{'type':'struct','fields':[{'name':'id','type':'long','nullable':true,'metadata':{}}]}");
    log = new LogFolder(LocalStorage.INSTANCE, Location.parse(staged.get("location").asText()));

    ObjectNode protocol = Json.object().put("minReaderVersion", 3).put("minWriterVersion", 7);
    protocol.set("readerFeatures", features.get("reader-features"));
    protocol.set("writerFeatures", features.get("writer-features"));
    ObjectNode metadata =
        (ObjectNode)
            json("{'id':'t','format':{'provider':'parquet','options':{}},'partitionColumns':[]}");
    metadata
        .put("schemaString", columns.toString())
        .set("configuration", staged.get("required-properties"));
    Files.createDirectories(log.location().toPath());
    Files.writeString(
        log.commit(0).toPath(),
        "%s\n{\"protocol\":%s}\n{\"metaData\":%s}\n"
            .formatted(
                json("{'commitInfo':{'inCommitTimestamp':1,'timestamp':1}}"), protocol, metadata));

    ObjectNode create =
        Json.object().put("table-type", "MANAGED").put("last-commit-timestamp-ms", 1);
    create.setAll(
        Map.of(
            "location",
            staged.get("location"),
            "columns",
            columns,
            "protocol",
            features,
            "properties",
            staged.get("required-properties")));
    documents.commit(
        List.of(
            new TableDocuments.Request(
                TABLE, true, new DeltaRequest.V1(Fields.of(create, "")).text())));
    table = catalog.load();
  }

  @AfterEach
  void close() {
    catalog.close();
  }

  @Test
  void unpublishedCommitsAreReadAndAFullBacklogIsPublishedByTheNextWriter() throws IOException {
    for (long id = 1; id <= CommitTail.MAX_UNPUBLISHED; id++) {
      appendUnpublished(id);
    }
    assertThat(log.commitVersions()).containsExactly(0L);
    assertThat(ids(rows().read())).hasSize(10);
    assertThat(ids(rows().read(2))).containsExactly(1L, 2L);
    assertThat(rows().history())
        .hasSize(11)
        .first()
        .extracting(TableRows.Version::version)
        .isEqualTo(10L);

    assertThat(rows().overwrite(List.of(Row.of(11L)).iterator()).version()).isEqualTo(11);

    assertThat(ids(rows().read())).containsExactly(11L);
    assertThat(log.commitVersions()).hasSize(12);
  }

  @Test
  void theMirrorHasUnpublishedCommitsAndNoneThatTheCatalogLacks() throws IOException {
    TableDocuments iceberg = ((Session) catalog.tarn).tableDocuments("iceberg");
    for (long id = 1; id <= 3; id++) {
      appendUnpublished(id);
      assertThat(json(iceberg.load(TABLE).text()).findValuesAsText("total-records"))
          .endsWith(Long.toString(id));
    }
    assertThat(log.commitVersions()).containsExactly(0L);

    rows().overwrite(List.of(Row.of(4L)).iterator());
    Files.copy(log.commit(1).toPath(), log.commit(5).toPath());

    assertThat(json(iceberg.load(TABLE).text()).findValuesAsText("total-records"))
        .containsExactly("1", "2", "3", "1");
  }

  @Test
  void aLoadThatIsOvertakenDoesNotTakeTheMirrorBack() {
    append(rows(), 1);
    Deque<Runnable> meanwhile = new ArrayDeque<>();
    catalog.close();
    catalog = new TestCatalog(folder, new DeltaFormat(LocalStorage.INSTANCE), new Slow(meanwhile));
    TableDocuments iceberg = ((Session) catalog.tarn).tableDocuments("iceberg");
    List<String> loaded = new ArrayList<>();
    iceberg.load(TABLE);
    meanwhile.add(
        () -> {
          append(rows(), 2);
          loaded.add(iceberg.load(TABLE).text());
        });

    String overtaken = iceberg.load(TABLE).text();

    assertThat(json(overtaken).findValuesAsText("total-records")).containsExactly("1", "2");
    assertThat(loaded).containsExactly(overtaken);
  }

  /** Lets other work happen once a load has read the table from the store. */
  private record Slow(Deque<Runnable> meanwhile) implements MirrorSource {
    private static final DeltaSource DELTA = new DeltaSource(LocalStorage.INSTANCE);

    @Override
    public String format() {
      return DELTA.format();
    }

    @Override
    public String stamp(TableState state) {
      Optional.ofNullable(meanwhile.poll()).ifPresent(Runnable::run);
      return DELTA.stamp(state);
    }

    @Override
    public SourceHistory open(TableInfo table, TableState state) throws IOException {
      return DELTA.open(table, state);
    }
  }

  @Test
  void aStoreThatTakesTheTableOverGoesOnFromTheLastPublishedCommit(@TempDir Path other) {
    append(rows(), 1);
    ByteArrayOutputStream backup = new ByteArrayOutputStream();
    catalog.tarn.backup(backup);
    append(rows(), 2);
    catalog.close();
    try (SqlStore store = SqlStore.sqlite(other.resolve("tarn.db"))) {
      store.restore(
          new ByteArrayInputStream(backup.toByteArray()), (file, content) -> {}, end -> {});
    }
    catalog = new TestCatalog(other, new DeltaFormat(LocalStorage.INSTANCE));
    assertThat(ids(rows().read())).containsExactly(1L);

    assertThat(catalog.tarn.takeOver().remarks())
        .singleElement()
        .asString()
        .contains("later version");

    assertThat(append(rows(), 3)).isEqualTo(3);
    assertThat(ids(rows().read())).containsExactlyInAnyOrder(1L, 2L, 3L);
  }

  @Test
  void racingWritersLoseNoRowAndLeaveNoFileOfALostTry() throws IOException {
    ExecutorService writers = Executors.newFixedThreadPool(6);
    try {
      List<CompletableFuture<Long>> versions =
          LongStream.range(0, 24)
              .mapToObj(id -> CompletableFuture.supplyAsync(() -> append(rows(), id), writers))
              .toList();

      assertThat(versions).map(CompletableFuture::join).doesNotHaveDuplicates();
    } finally {
      writers.shutdown();
    }
    assertThat(ids(rows().read()))
        .containsExactlyInAnyOrderElementsOf(LongStream.range(0, 24).boxed().toList());
    try (Stream<Path> staged = Files.list(log.location().toPath().resolve("_staged_commits"))) {
      assertThat(staged).hasSize(24);
    }
  }

  @Test
  void aCommitWhoseAnswerIsLostLandsOnceThoughOthersFollowIt() {
    AtomicBoolean first = new AtomicBoolean(true);
    TableRows unlucky =
        rowsBy(
            request -> {
              Document answer = catalog.tarn.commits().commit(TABLE, request);
              if (first.getAndSet(false)) {
                append(rows(), 2);
                throw new OutcomeUnknownException("The connection broke.", null);
              }
              return answer;
            });

    assertThat(append(unlucky, 1)).isEqualTo(1);

    assertThat(ids(rows().read())).containsExactlyInAnyOrder(1L, 2L);
  }

  @Test
  void aCommitThatIsNeverAnsweredKeepsItsFiles() {
    TableRows cutOff =
        rowsBy(
            request -> {
              catalog.tarn.commits().commit(TABLE, request);
              throw new OutcomeUnknownException("The connection broke.", null);
            });

    assertThatThrownBy(() -> append(cutOff, 1)).isInstanceOf(OutcomeUnknownException.class);

    assertThat(ids(rows().read())).containsExactly(1L);
  }

  @Test
  void aFileThatTheCatalogNeverAcceptedIsNeitherReadNorTakenAsPublished() throws IOException {
    appendUnpublished(1);
    Files.writeString(
        log.commit(1).toPath(), json("{'commitInfo':{'inCommitTimestamp':2}}").toString());

    append(rows(), 2);

    assertThat(ids(rows().read())).containsExactlyInAnyOrder(1L, 2L);
    assertThat(json(catalog.tarn.commits().load(TABLE).text()).get("commits")).hasSize(2);
  }

  @Test
  void aBackfillIsBelievedOnlyOnceTheLogHasTheCommit() throws IOException {
    appendUnpublished(1);
    CatalogLog client = new CatalogLog(log, table, catalog.tarn.commits());
    Path staged = log.staged(client.tail().unpublished().get(0).fileName()).toPath();
    List<ObjectNode> report =
        List.of(
            Json.object()
                .put("action", "set-latest-backfilled-version")
                .put("latest-published-version", 1));

    assertThatThrownBy(() -> client.update(report))
        .isInstanceOf(InvalidArgumentException.class)
        .hasMessageContaining("copy " + staged);
    Files.write(log.commit(1).toPath(), Files.readAllLines(staged).subList(0, 1));
    assertThatThrownBy(() -> client.update(report)).hasMessageContaining("copy " + staged);
    assertThat(ids(rows().read())).containsExactly(1L);

    Files.write(log.commit(1).toPath(), Files.readAllBytes(staged));
    client.update(report);

    assertThat(client.tail().unpublished()).isEmpty();
    assertThat(ids(rows().read())).containsExactly(1L);
  }

  @Test
  void rowsDoNotGoToAnotherTableThatTookTheName() {
    TableRows stale = rows();
    catalog.tarn.tables().drop(TABLE);
    catalog.create(TableDefinition.of("delta", table.columns()));

    assertThatThrownBy(() -> append(stale, 1))
        .isInstanceOf(ConflictException.class)
        .hasMessageContaining("replaced");
  }

  @Test
  void aVarcharAsSparkDeclaresItIsWrittenAndItsLengthEnforced() throws IOException {
    changeColumnTo(VARCHAR, true);
    assertThatThrownBy(() -> append(rows(), 1))
        .isInstanceOf(ConflictException.class)
        .hasMessageContaining("load it again");
    table = catalog.load();

    rows().append(List.of(Row.of("abc")).iterator());

    assertThatThrownBy(() -> rows().append(List.of(Row.of("abcd")).iterator()))
        .hasMessageContaining("VARCHAR(3)");
    assertThat(ids(rows().read())).containsExactly("abc");
  }

  @Test
  void columnsThatWereNotReportedStopWritesWithTheReason() throws IOException {
    changeColumnTo(VARCHAR, false);
    table = catalog.load();

    assertThatThrownBy(() -> append(rows(), 1))
        .hasMessageContainingAll("id VARCHAR(3)", "set-columns");
  }

  private void changeColumnTo(JsonNode columns, boolean reported) throws IOException {
    JsonNode metadata =
        Json.parse(Files.readAllLines(log.commit(0).toPath()).get(2).getBytes(UTF_8), "Version 0");
    metadata.withObjectProperty("metaData").put("schemaString", columns.toString());
    Path staged =
        Files.createDirectories(log.location().toPath().resolve("_staged_commits"))
            .resolve("%020d.%s.json".formatted(1, UUID.randomUUID()));
    Files.writeString(
        staged, json("{'commitInfo':{'inCommitTimestamp':2,'timestamp':2}}") + "\n" + metadata);
    RatifiedCommit commit =
        new RatifiedCommit(1, 2, staged.getFileName().toString(), Files.size(staged), 2);
    List<ObjectNode> actions =
        List.of(
            Json.object().put("action", "add-commit").set("commit", commit.json()),
            Json.object().put("action", "set-columns").set("columns", columns));
    new CatalogLog(log, table, catalog.tarn.commits()).update(actions.subList(0, reported ? 2 : 1));
  }

  /** Leaves things as a writer does that dies once its commit is accepted. */
  private void appendUnpublished(long id) throws IOException {
    Commits real = catalog.tarn.commits();
    append(
        rowsBy(
            request ->
                request.contains("add-commit") ? real.commit(TABLE, request) : real.load(TABLE)),
        id);
    try (Stream<Path> files = Files.list(log.location().toPath())) {
      for (Path file :
          files
              .filter(file -> Files.isRegularFile(file) && !file.equals(log.commit(0).toPath()))
              .toList()) {
        Files.delete(file);
      }
    }
  }

  private TableRows rows() {
    return catalog.tarn.rows(table);
  }

  private TableRows rowsBy(Function<String, Document> commit) {
    return LocalTables.open(
        table,
        new Commits() {
          @Override
          public Document load(Name name) {
            return catalog.tarn.commits().load(name);
          }

          @Override
          public void report(Name name, UUID id) {
            throw new AssertionError("The catalog has seen this commit");
          }

          @Override
          public Document commit(Name name, String request) {
            return commit.apply(request);
          }
        },
        WriteLimits.forThisHeap());
  }

  private static long append(TableRows rows, long id) {
    return rows.append(List.of(Row.of(id)).iterator()).version();
  }

  private static List<Object> ids(RowReader reader) {
    try (reader) {
      List<Object> ids = new ArrayList<>();
      reader.forEachRemaining(row -> ids.add(row.get(0)));
      return ids;
    }
  }

  private static JsonNode json(String text) {
    return Json.parse(text.replace('\'', '"').getBytes(UTF_8), "The text");
  }
}
