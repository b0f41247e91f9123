package dev.tarn.embedded;

import static dev.tarn.embedded.TestLakehouse.COLUMNS;
import static dev.tarn.embedded.TestLakehouse.SCHEMA;
import static dev.tarn.embedded.TestLakehouse.folderOf;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tarn.api.error.NotFoundException;
import dev.tarn.api.error.OutcomeUnknownException;
import dev.tarn.api.error.StorageException;
import dev.tarn.api.table.TableDefinition;
import dev.tarn.api.table.TableInfo;
import dev.tarn.core.provider.TableDocuments;
import dev.tarn.core.store.Store;
import dev.tarn.core.store.Transaction;
import java.lang.reflect.Proxy;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A commit's answer is true, however the store fails around it. */
class IcebergCommitsTest {
  private static final String REQUEST =
      "{\"updates\":[{\"action\":\"set-properties\",\"updates\":{\"tier\":\"gold\"}}]}";

  @TempDir Path folder;
  private Function<Supplier<Object>, Object> aroundWrite = Supplier::get;
  private TestLakehouse lake;
  private List<TableInfo> tables;

  @BeforeEach
  void open() {
    lake = new TestLakehouse(folder, 0, this::intercepted);
    tables =
        Stream.of("a", "b")
            .map(
                name ->
                    lake.tarn
                        .tables()
                        .create(SCHEMA.child(name), TableDefinition.of("iceberg", COLUMNS)))
            .toList();
  }

  @AfterEach
  void close() {
    lake.close();
  }

  @Test
  void ifTheStoreRefusesNoTableChangesAndNoFileIsLeft() {
    aroundWrite =
        write -> {
          throw new StorageException("The disk is full.");
        };

    assertThatThrownBy(this::commitBoth).isInstanceOf(StorageException.class);

    for (TableInfo table : tables) {
      assertThat(lake.tarn.tables().load(table.name())).isEqualTo(table);
      assertThat(folderOf(table).resolve("metadata").toFile().list()).hasSize(1);
    }
  }

  @Test
  void ifTheStoreCannotTellWhetherItCommittedTheFilesStay() {
    aroundWrite =
        write -> {
          var unused = write.get();
          throw new OutcomeUnknownException("The sync failed.");
        };

    assertThatThrownBy(this::commitBoth).isInstanceOf(OutcomeUnknownException.class);

    assertThat(tables)
        .allSatisfy(
            table -> assertThat(lake.tarn.commits().load(table.name()).text()).contains("gold"));
  }

  @Test
  void ifOneTableIsDroppedAtTheLastMomentTheOtherDoesNotChange() {
    aroundWrite =
        write -> {
          aroundWrite = Supplier::get;
          lake.tarn.tables().drop(tables.get(1).name());
          return write.get();
        };

    assertThatThrownBy(this::commitBoth).isInstanceOf(NotFoundException.class);

    assertThat(lake.tarn.tables().load(tables.get(0).name())).isEqualTo(tables.get(0));
  }

  @Test
  void transactionsOverTheSameTablesInOppositeOrdersAllFinish() {
    List<CompletableFuture<Void>> writers = new ArrayList<>();
    for (int i = 0; i < 40; i++) {
      List<TableInfo> order = i % 2 == 0 ? tables : List.of(tables.get(1), tables.get(0));
      String request = REQUEST.replace("tier", "writer" + i);
      writers.add(
          CompletableFuture.runAsync(
              () -> commit(order, request), task -> new Thread(task).start()));
    }

    writers.forEach(CompletableFuture::join);

    assertThat(tables)
        .allSatisfy(
            table ->
                assertThat(lake.tarn.tables().load(table.name()).properties().values())
                    .filteredOn("gold"::equals)
                    .hasSize(40));
  }

  private void commitBoth() {
    commit(tables, REQUEST);
  }

  private void commit(List<TableInfo> order, String request) {
    lake.tarn
        .tableDocuments("iceberg")
        .commit(
            order.stream()
                .map(table -> new TableDocuments.Request(table.name(), false, request))
                .toList());
  }

  /** The real store, with the test's say around each write. */
  @SuppressWarnings("unchecked")
  private Store intercepted(Store store) {
    return (Store)
        Proxy.newProxyInstance(
            Store.class.getClassLoader(),
            new Class<?>[] {Store.class},
            (proxy, method, arguments) ->
                method.getName().equals("write")
                    ? aroundWrite.apply(
                        () -> store.write((Function<Transaction, Object>) arguments[0]))
                    : method.invoke(store, arguments));
  }
}
