package dev.tarn.core.store;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tarn.api.Audit;
import dev.tarn.api.Name;
import dev.tarn.api.ObjectKind;
import dev.tarn.api.error.ConflictException;
import dev.tarn.api.table.TableDefinition;
import dev.tarn.api.type.Column;
import dev.tarn.api.type.Type;
import dev.tarn.core.format.TableState;
import dev.tarn.core.storage.Location;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What every store promises. */
public abstract class StoreContract {
  private static final Instant NOW = Instant.ofEpochMilli(1_000);

  @TempDir protected Path folder;
  protected Store store;

  /** Opens the store in {@link #folder}, on what an earlier call left there. */
  protected abstract Store open();

  @BeforeEach
  void openStore() {
    store = open();
  }

  @AfterEach
  void closeStore() {
    store.close();
  }

  @Test
  void whatIsWrittenIsThereAfterReopening() {
    Entry entry = table("Ventes 🚚", "/w/t");
    LoggedChange change =
        new LoggedChange(
            NOW,
            "etl",
            "unity",
            LoggedChange.Action.CREATE,
            entry.id(),
            Name.of("a", "b.c"),
            entry.body());
    write(
        transaction -> {
          transaction.insert(entry);
          transaction.log(change);
        });

    store.close();
    store = open();

    assertThat(store.find(entry.slot())).contains(entry);
    assertThat(store.get(entry.id())).contains(entry);
    assertThat(store.changes(0, 10)).containsExactly(new LoggedChange.Positioned(1, change));
    assertThat(store.changes(1, 10)).isEmpty();
  }

  @Test
  void aRefusedTransactionLeavesNothingAndSparesItsNeighbours() {
    List<CompletableFuture<Void>> writes = new ArrayList<>();
    ExecutorService pool = Executors.newFixedThreadPool(16);
    for (int i = 0; i < 200; i++) {
      Entry entry = table("t" + i, "/w/t" + i);
      boolean refuse = i % 2 == 1;
      writes.add(
          CompletableFuture.runAsync(
              () ->
                  write(
                      transaction -> {
                        transaction.insert(entry);
                        if (refuse) {
                          throw new ConflictException("No");
                        }
                      }),
              pool));
    }
    pool.shutdown();

    for (int i = 0; i < 200; i++) {
      boolean succeeded = writes.get(i).handle((done, failure) -> failure == null).join();
      assertThat(succeeded).isEqualTo(i % 2 == 0);
      assertThat(store.overlapping(Location.parse("/w/t" + i))).hasSize(succeeded ? 1 : 0);
    }
    assertThat(store.list(Entry.ROOT, ObjectKind.TABLE, "", 1000)).hasSize(100);
  }

  @Test
  void noReadIsOlderThanOneBeforeIt() {
    Entry first = table("t", "/w/t");
    write(transaction -> transaction.insert(first));
    CompletableFuture<Void> writer =
        CompletableFuture.runAsync(
            () -> {
              for (int i = 0; i < 300; i++) {
                write(
                    transaction -> {
                      Entry entry = transaction.get(first.id()).orElseThrow();
                      transaction.update(entry, entry.withState(Entry.State.LIVE, NOW));
                    });
              }
            });

    while (!writer.isDone()) {
      long byId = store.get(first.id()).orElseThrow().version();
      assertThat(store.find(first.slot()).orElseThrow().version()).isGreaterThanOrEqualTo(byId);
    }
    writer.join();
    assertThat(store.find(first.slot()).orElseThrow().version()).isEqualTo(301);
  }

  @Test
  void aDroppedObjectGivesUpItsNameAndAReservedOneIsNotListed() {
    Entry dropped = table("t", "/w/1");
    Entry reserved = table("t", "/w/2").withState(Entry.State.RESERVED, NOW);
    write(transaction -> transaction.insert(dropped));
    assertThat(store.find(dropped.slot())).contains(dropped);

    write(
        transaction -> {
          transaction.update(dropped, dropped.withState(Entry.State.DROPPED, NOW));
          transaction.insert(reserved);
        });

    assertThat(store.find(dropped.slot())).contains(reserved);
    assertThat(store.list(Entry.ROOT, ObjectKind.TABLE, "", 10)).isEmpty();
    assertThat(store.inState(Entry.State.DROPPED))
        .extracting(Entry::id)
        .containsExactly(dropped.id());
  }

  @Test
  void locationsOverlapByWholeSegments() {
    write(
        transaction ->
            Stream.of("/w", "/w/t", "/w/t/in", "/w/t2", "/w/t.x", "/w/t0")
                .forEach(path -> transaction.insert(table(path, path))));

    assertThat(store.overlapping(Location.parse("/w/t")))
        .extracting(Entry::name)
        .containsExactlyInAnyOrder("/w", "/w/t", "/w/t/in");
  }

  protected void write(Consumer<Transaction> work) {
    store.write(
        transaction -> {
          work.accept(transaction);
          return true;
        });
  }

  protected static Entry table(String name, String location) {
    Body body =
        new Body.Table(
            TableState.declared(TableDefinition.of("csv", List.of(Column.of("id", Type.LONG)))),
            false,
            List.of(location),
            null);
    return new Entry(
        UUID.randomUUID(),
        Entry.ROOT,
        name,
        1,
        Entry.State.LIVE,
        NOW,
        new Audit("etl", NOW, "etl", NOW),
        body);
  }
}
