package dev.tarn.server;

import static dev.tarn.server.TarnContract.COLUMNS;
import static dev.tarn.server.TarnContract.SCHEMA;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import dev.tarn.api.ColumnChange;
import dev.tarn.api.Move;
import dev.tarn.api.Name;
import dev.tarn.api.ObjectKind;
import dev.tarn.api.Page;
import dev.tarn.api.SchemaDefinition;
import dev.tarn.api.Tarn;
import dev.tarn.api.error.AlreadyExistsException;
import dev.tarn.api.error.InvalidArgumentException;
import dev.tarn.api.error.UnsupportedException;
import dev.tarn.api.table.Layout;
import dev.tarn.api.table.TableDefinition;
import dev.tarn.api.table.TableInfo;
import dev.tarn.api.type.Column;
import dev.tarn.api.type.Position;
import dev.tarn.api.type.Type;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** What holds for tables and their folders, however the API is opened. */
interface TablesContract {
  Tarn tarn();

  Path folder();

  @Test
  default void aTableIsAlteredAndMovedInOneStepButNotOutOfItsCatalog() {
    TableInfo created =
        tarn()
            .tables()
            .create(
                SCHEMA.child("t"),
                TableDefinition.of("iceberg", COLUMNS)
                    .withLayout(Layout.partitionedBy(List.of("id"))));
    Name moved = SCHEMA.child("inner").child("u");
    tarn().schemas().create(moved.parent(), SchemaDefinition.empty());
    assertThatThrownBy(
            () ->
                tarn()
                    .tables()
                    .alter(
                        created.name(), List.of(new Move(Name.of("default", "other", "s", "t")))))
        .isInstanceOf(InvalidArgumentException.class)
        .hasMessageContaining("its own catalog");
    assertThatThrownBy(
            () ->
                tarn()
                    .tables()
                    .alter(
                        created.name(), List.of(new ColumnChange.DropColumn(List.of("id"), false))))
        .isInstanceOf(InvalidArgumentException.class)
        .hasMessageContaining("partitioned");

    TableInfo altered =
        tarn()
            .tables()
            .alter(
                created.name(),
                List.of(
                    new ColumnChange.RenameColumn(List.of("id"), "key"),
                    new ColumnChange.AddColumn(
                        List.of(), Column.of("day", Type.DATE), Position.before("note")),
                    new Move(moved)));

    assertThat(tarn().tables().load(moved)).isEqualTo(altered);
    assertThat(altered.columns())
        .extracting(Column::id, Column::name)
        .containsExactly(tuple(1, "key"), tuple(3, "day"), tuple(2, "note"));
    assertThat(altered.layout().partitionColumns()).containsExactly("key");
    assertThat(altered.location()).isEqualTo(created.location());
    assertThat(Page.<String>all(page -> tarn().tables().names(moved.parent(), page)))
        .containsExactly("u");
  }

  @Test
  default void anExternalTableThatDoesNotNameItsFilesIsNotPurged() {
    Name name =
        tarn()
            .tables()
            .register(
                SCHEMA.child("t"),
                TableDefinition.of("csv", COLUMNS).withLocation(folder().resolve("t").toString()))
            .name();

    assertThatThrownBy(() -> tarn().tables().purge(name))
        .isInstanceOf(UnsupportedException.class)
        .hasMessageContaining("without purge");
    assertThat(tarn().tables().load(name).managed()).isFalse();
  }

  @Test
  default void liveTablesNeverOverlapHoweverTheLocationIsSpelled() throws IOException {
    Path taken = Files.createDirectories(folder().resolve("w/t"));
    Path link = Files.createSymbolicLink(folder().resolve("link"), taken);
    tarn()
        .tables()
        .register(
            SCHEMA.child("t"), TableDefinition.of("csv", COLUMNS).withLocation(taken.toString()));

    for (String location :
        List.of(
            "file:" + taken + "/",
            taken + "/../t/inner",
            taken.getParent().toString(),
            link + "/inner")) {
      assertThatThrownBy(
              () ->
                  tarn()
                      .tables()
                      .create(
                          SCHEMA.child("u"),
                          TableDefinition.of("delta", COLUMNS).withLocation(location)))
          .isInstanceOf(InvalidArgumentException.class)
          .hasMessageContaining("main.default.t");
    }
    assertThatThrownBy(
            () ->
                tarn()
                    .tables()
                    .register(
                        SCHEMA.child("u"),
                        TableDefinition.of("csv", COLUMNS)
                            .withLocation(folder().resolve("data").toString())))
        .hasMessageContaining("warehouse");
    assertThat(taken).isEmptyDirectory();
    assertThat(
            tarn()
                .tables()
                .register(
                    SCHEMA.child("u"), TableDefinition.of("csv", COLUMNS).withLocation(taken + "2"))
                .managed())
        .isFalse();
  }

  @Test
  default void aRefusedCreateLeavesNeitherFilesNorAName() {
    TableDefinition good =
        TableDefinition.of("delta", COLUMNS).withLocation(folder().resolve("t").toString());
    List<TableDefinition> bad =
        List.of(
            good.withColumns(
                List.of(
                    Column.of(
                        "a", Type.struct(Column.of("x", Type.INT), Column.of("x", Type.INT))))),
            good.withColumns(List.of(Column.of("a", Type.TIME))),
            good.withLayout(Layout.partitionedBy(List.of("nope"))),
            good.withComment("x".repeat(70_000)),
            good.withLocation("relative/t"),
            TableDefinition.of("xlsx", COLUMNS));

    bad.forEach(
        definition ->
            assertThatThrownBy(() -> tarn().tables().create(SCHEMA.child("t"), definition))
                .isInstanceOf(InvalidArgumentException.class));

    assertThat(folder().resolve("t")).doesNotExist();
    assertThat(tarn().tables().create(SCHEMA.child("t"), good).columns())
        .extracting(Column::comment)
        .containsExactly(null, "Free text");
  }

  @Test
  default void ofManyWhoCreateOneNameOneWinsAndTheOthersCanLoadIt() {
    ExecutorService pool = Executors.newFixedThreadPool(8);
    AtomicInteger winners = new AtomicInteger();
    Supplier<UUID> race =
        () -> {
          try {
            tarn().tables().create(SCHEMA.child("t"), TableDefinition.of("delta", COLUMNS));
            winners.incrementAndGet();
          } catch (AlreadyExistsException lost) {
            assertThat(lost.kind()).isEqualTo(ObjectKind.TABLE);
          }
          return tarn().tables().load(SCHEMA.child("t")).id();
        };

    List<CompletableFuture<UUID>> racers =
        Stream.generate(() -> CompletableFuture.supplyAsync(race, pool)).limit(8).toList();
    pool.shutdown();

    assertThat(racers.stream().map(CompletableFuture::join).distinct()).hasSize(1);
    assertThat(winners).hasValue(1);
    assertThat(folder().resolve("data/warehouse").toFile().list()).hasSize(1);
  }

  @Test
  default void aRegisteredDeltaTableFollowsTheLogThatAnotherWriterMakes() {
    TableDefinition definition =
        TableDefinition.of("delta", List.of()).withLocation(folder().resolve("t").toString());
    assertThat(tarn().tables().register(SCHEMA.child("t"), definition).columns()).isEmpty();
    assertThat(folder().resolve("t")).doesNotExist();

    try (Tarn other = Tarn.open(folder().resolve("other"))) {
      other.tables().create(SCHEMA.child("t"), definition.withColumns(COLUMNS));
    }

    assertThat(tarn().tables().load(SCHEMA.child("t")).columns())
        .map(Column::toString)
        .containsExactly("id LONG NOT NULL", "note STRING");
  }
}
