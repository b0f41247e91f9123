package dev.tarn.acceptance.providers;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tarn.api.CatalogDefinition;
import dev.tarn.api.Change;
import dev.tarn.api.Name;
import dev.tarn.api.ViewChange;
import dev.tarn.api.error.NotEmptyException;
import dev.tarn.api.table.TableInfo;
import dev.tarn.api.type.Column;
import dev.tarn.api.type.Type;
import dev.tarn.api.view.Query;
import dev.tarn.api.view.Representation;
import dev.tarn.api.view.ViewDefinition;
import dev.tarn.api.view.ViewInfo;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.paimon.catalog.Catalog;
import org.apache.paimon.catalog.Identifier;
import org.apache.paimon.data.GenericRow;
import org.apache.paimon.schema.SchemaChange;
import org.apache.paimon.table.Table;
import org.apache.paimon.table.sink.BatchTableCommit;
import org.apache.paimon.table.sink.BatchTableWrite;
import org.apache.paimon.table.sink.BatchWriteBuilder;
import org.apache.paimon.table.source.ReadBuilder;
import org.apache.paimon.types.DataTypes;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Test;

class PaimonIT {
  @Nested
  class OnFiles extends Contract {
    OnFiles() {
      super("filesystem");
    }

    @Test
    void theCommandLineLoadsAFileIntoATableOfTheCatalogsOwnFormat() throws Exception {
      Path rows = Files.writeString(Estate.folder("input").resolve("rows.csv"), "city\nOslo\n");
      Estate.SHELL
          .run("tarn table create %s --from %s".formatted(schema.child("cities").display(), rows))
          .succeeded();

      assertThat(
              own()
                  .getTable(Identifier.create(schema.last(), "cities"))
                  .latestSnapshot()
                  .orElseThrow()
                  .totalRecordCount())
          .isEqualTo(1);
    }

    @Test
    void aTablesFilesGoOnlyWhenThatIsAskedFor() {
      TableInfo orders = create("orders", Column.of("n", Type.INT));
      assertRefused(() -> tarn.tables().drop(orders.name()));
      assertRefused(
          () ->
              tarn.tables()
                  .alter(
                      orders.name(),
                      List.of(
                          Change.setProperty(
                              "data-file.external-paths",
                              "file://" + Estate.folder("elsewhere")))));
      assertRefused(() -> create("../outside", Column.of("n", Type.INT)));

      tarn.tables().purge(orders.name());
      assertThat(Path.of(URI.create(orders.location()))).doesNotExist();
    }
  }

  @Nested
  class OnJdbc extends Contract {
    OnJdbc() {
      super("jdbc");
    }

    @Test
    void aViewKeepsItsDialectsAndDefaults() throws Exception {
      Query first =
          Query.of(
                  List.of(Column.of("one", Type.INT)),
                  List.of(
                      new Representation("query", "SELECT 1"),
                      new Representation("flink", "SELECT 2")))
              .withDefaults("main", List.of("sales"));
      Name answer =
          tarn.views()
              .create(schema.child("answer"), new ViewDefinition(first, null, Map.of()))
              .name();
      ViewInfo altered =
          tarn.views()
              .alter(
                  answer,
                  List.of(
                      new ViewChange.SetRepresentation(new Representation("spark", "SELECT 3")),
                      new ViewChange.RemoveRepresentation("flink")));

      assertThat(altered.query().defaultCatalog()).isEqualTo("main");
      assertThat(altered.query().defaultSchema()).containsExactly("sales");
      assertThat(own().getView(Identifier.create(schema.last(), "answer")).dialects())
          .isEqualTo(Map.of("spark", "SELECT 3"));
    }
  }

  @Nested
  class OnHive extends Contract {
    OnHive() {
      super("hive");
    }

    /** Metastore 4 makes every table external, so the old folder is in the way of a namesake. */
    @Override
    boolean tellsNamesakesApart() {
      return false;
    }

    @Test
    void aCascadeLeavesHivesOwnTablesAlone() throws Exception {
      HivePeer hive = new HivePeer(Estate.METASTORE.client());
      hive.createMember(schema.last(), "theirs", "n");

      assertThat(tableNames()).isEmpty();
      assertThatThrownBy(() -> tarn.schemas().drop(schema, true))
          .isInstanceOf(NotEmptyException.class);
      assertThat(hive.members(schema.last())).containsExactly("theirs");
      hive.client().dropTable(schema.last(), "theirs");
      hive.close();
    }
  }

  @Nested
  class OnRest extends Contract {
    OnRest() {
      super("rest");
    }
  }

  abstract static class Contract extends ProviderContract {
    private final String backend;

    Contract(String backend) {
      this.backend = backend;
    }

    @Override
    CatalogDefinition define() {
      return Definitions.lakehouse("paimon", backend);
    }

    @Override
    Peer connect() {
      return PaimonPeer.behind(definition);
    }

    @Override
    Set<Feature> features() {
      Set<Feature> features =
          EnumSet.complementOf(
              EnumSet.of(Feature.NESTED_SCHEMAS, Feature.PARTITION_LISTS, Feature.TOPICS));
      if (backend.equals("filesystem")) {
        features.removeAll(Set.of(Feature.LOADING_VIEWS, Feature.WRITING_VIEWS));
      }
      return features;
    }

    @Override
    Map<Type, String> types() {
      return Map.of(
          Type.LONG,
          "BIGINT",
          Type.STRING,
          "STRING",
          Type.TIMESTAMP,
          "TIMESTAMP(6) WITH LOCAL TIME ZONE",
          new Type.Temporal(Type.Kind.TIMESTAMP_NTZ, 3),
          "TIMESTAMP(3)",
          Type.decimal(10, 2),
          "DECIMAL(10, 2)",
          Type.array(Type.DATE),
          "ARRAY<DATE>");
    }

    @Override
    String dialect() {
      return "query";
    }

    @Test
    void aRestClientAndTheBackendsOwnWorkOnOneTable() throws Exception {
      PaimonPeer rest = PaimonPeer.through(catalog);
      Identifier orders = Identifier.create(schema.last(), "orders");
      rest.createMember(schema.last(), "orders", "n");
      append(rest.catalog().getTable(orders), 1);
      append(own().getTable(orders), 2);
      append(rest.catalog().getTable(orders), 3);
      rest.catalog().alterTable(orders, SchemaChange.addColumn("note", DataTypes.STRING()), false);

      assertThat(rest.members(schema.last())).containsExactly("orders");
      assertThat(seen("orders").names()).containsExactly("n", "note");
      assertThat(numbers(own().getTable(orders))).containsExactlyInAnyOrder(1, 2, 3);
      assertThat(numbers(rest.catalog().getTable(orders))).containsExactlyInAnyOrder(1, 2, 3);

      rest.catalog().dropTable(orders, false);
      assertThat(peer.members(schema.last())).isEmpty();
    }

    Catalog own() {
      return ((PaimonPeer) peer).catalog();
    }

    private static void append(Table table, int number) throws Exception {
      BatchWriteBuilder builder = table.newBatchWriteBuilder();
      try (BatchTableWrite write = builder.newWrite();
          BatchTableCommit commit = builder.newCommit()) {
        write.write(GenericRow.of(number));
        commit.commit(write.prepareCommit());
      }
    }

    private static List<Integer> numbers(Table table) throws IOException {
      ReadBuilder builder = table.newReadBuilder();
      List<Integer> numbers = new ArrayList<>();
      builder
          .newRead()
          .createReader(builder.newScan().plan())
          .forEachRemaining(row -> numbers.add(row.getInt(0)));
      return numbers;
    }
  }
}
