package dev.tarn.acceptance.providers;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeFalse;

import dev.tarn.api.CatalogDefinition;
import dev.tarn.api.DropMode;
import dev.tarn.api.Name;
import dev.tarn.api.Page;
import dev.tarn.api.SchemaDefinition;
import dev.tarn.api.ViewChange;
import dev.tarn.api.error.NotFoundException;
import dev.tarn.api.error.StorageException;
import dev.tarn.api.table.TableInfo;
import dev.tarn.api.type.Column;
import dev.tarn.api.type.Type;
import dev.tarn.api.view.Representation;
import dev.tarn.api.view.ViewInfo;
import dev.tarn.api.view.ViewVersion;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DataFiles;
import org.apache.iceberg.HasTableOperations;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Table;
import org.apache.iceberg.Transaction;
import org.apache.iceberg.catalog.Catalog;
import org.apache.iceberg.catalog.Namespace;
import org.apache.iceberg.catalog.TableIdentifier;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Test;

class IcebergIT {
  @Nested
  class OnJdbc extends Contract {
    OnJdbc() {
      super("jdbc");
    }

    @Test
    void aDotDoesNotMakeOneNamespaceOfTwo() {
      tarn.schemas().create(schema.child("eu"), SchemaDefinition.empty());
      Name dotted = catalog.child(schema.last() + ".eu");

      assertThatThrownBy(() -> tarn.schemas().load(dotted)).isInstanceOf(NotFoundException.class);
      assertRefused(() -> tarn.schemas().create(dotted, SchemaDefinition.empty()));
      assertRefused(() -> create("../outside", Column.of("n", Type.INT)));
    }
  }

  @Nested
  class OnHive extends Contract {
    OnHive() {
      super("hive");
    }
  }

  @Nested
  class OnRest extends Contract {
    OnRest() {
      super("rest");
    }
  }

  /** The backend is inside the server, so its own client can reach it only through Tarn. */
  @Nested
  class InMemory extends Contract {
    InMemory() {
      super("memory");
    }

    @Override
    boolean tellsNamesakesApart() {
      return false;
    }

    @Override
    Peer connect() {
      return IcebergPeer.through(catalog);
    }

    @Test
    @Override
    void droppingACatalogLeavesItsSourceAlone() {
      Path folder = Path.of(URI.create(create("kept", Column.of("n", Type.INT)).location()));
      tarn.catalogs().drop(catalog, DropMode.FORCE);
      tarn.catalogs().create(catalog, definition);

      assertThat(schemaNames(catalog)).isEmpty();
      assertThat(folder.resolve("metadata")).isNotEmptyDirectory();
    }

    @Test
    @Override
    void aCatalogWhoseSchemasWentAtTheSourceIsDroppedWithoutForce() throws Exception {
      peer.dropSchema(schema.last());
      tarn.catalogs().setInUse(catalog, false);
      tarn.catalogs().drop(catalog, DropMode.IF_DISABLED_AND_EMPTY);

      assertThat(tarn.catalogs().create(catalog, definition).name()).isEqualTo(catalog);
    }
  }

  abstract static class Contract extends ProviderContract {
    private final String backend;

    Contract(String backend) {
      this.backend = backend;
    }

    @Override
    CatalogDefinition define() {
      return Definitions.lakehouse("iceberg", backend);
    }

    @Override
    Peer connect() {
      return IcebergPeer.behind(definition);
    }

    @Override
    Set<Feature> features() {
      Set<Feature> features =
          EnumSet.complementOf(
              EnumSet.of(Feature.PRIMARY_KEYS, Feature.PARTITION_LISTS, Feature.TOPICS));
      if (backend.equals("hive")) {
        features.remove(Feature.NESTED_SCHEMAS);
      }
      return features;
    }

    @Override
    Map<Type, String> types() {
      return Map.of(
          Type.LONG,
          "long",
          Type.STRING,
          "string",
          Type.UUID,
          "uuid",
          Type.TIMESTAMP,
          "timestamptz",
          Type.TIMESTAMP_NTZ,
          "timestamp",
          Type.decimal(10, 2),
          "decimal(10, 2)",
          Type.map(Type.STRING, Type.array(Type.DATE)),
          "map<string, list<date>>");
    }

    @Test
    void aRestClientAndTheBackendsOwnCommitToOneTable() throws Exception {
      IcebergPeer rest = IcebergPeer.through(catalog);
      TableIdentifier orders = TableIdentifier.of(schema.last(), "orders");
      Transaction staged =
          rest.catalog().buildTable(orders, IcebergPeer.schemaOf("n")).createTransaction();
      staged.newAppend().appendFile(file(staged.table(), "first")).commit();
      assertThat(peer.members(schema.last())).isEmpty();
      staged.commitTransaction();

      Table stale = rest.catalog().loadTable(orders);
      Table direct = own().loadTable(orders);
      direct.newAppend().appendFile(file(direct, "second")).commit();
      stale.newAppend().appendFile(file(stale, "third")).commit();

      assertThat(own().loadTable(orders).currentSnapshot().summary())
          .containsEntry("total-data-files", "3");
      rest.close();
    }

    @Test
    void aRestClientCreatesReplacesAndRegisters() throws Exception {
      IcebergPeer rest = IcebergPeer.through(catalog);
      rest.createMember(schema.last(), "orders", "n");
      TableIdentifier orders = TableIdentifier.of(schema.last(), "orders");
      String metadata =
          ((HasTableOperations) own().loadTable(orders))
              .operations()
              .current()
              .metadataFileLocation();
      rest.catalog().dropTable(orders, false);
      rest.catalog().registerTable(TableIdentifier.of(schema.last(), "again"), metadata);
      rest.createView(schema.last(), "answer", "SELECT 1");
      rest.viewCatalog()
          .buildView(TableIdentifier.of(schema.last(), "answer"))
          .withSchema(IcebergPeer.schemaOf("one"))
          .withDefaultNamespace(Namespace.empty())
          .withQuery("spark", "SELECT 2")
          .replace();

      assertThat(peer.members(schema.last())).containsExactly("again");
      assertThat(peer.views(schema.last())).isEqualTo(Map.of("answer", "SELECT 2"));
      assertThat(tarn.views().versions(schema.child("answer")))
          .map(ViewVersion::number)
          .containsExactly(1, 2);
      rest.close();
    }

    @Test
    void aReplacedViewMayDropADialect() {
      Name answer = tarn.views().create(schema.child("answer"), view("trino", "SELECT 1")).name();
      ViewInfo replaced =
          tarn.views()
              .alter(
                  answer,
                  List.of(new ViewChange.ReplaceView(view("spark", "SELECT 2").query(), null)));

      assertThat(replaced.query().representations())
          .containsExactly(new Representation("spark", "SELECT 2"));
      assertThat(replaced.properties()).doesNotContainKey("replace.drop-dialect.allowed");
    }

    @Test
    void aPurgeDeletesOnlyWhatTheTableHasInItsOwnFolder() throws Exception {
      assumeFalse(backend.equals("rest"), "A REST backend purges by its own rules");
      Path folder = Path.of(URI.create(create("orders", Column.of("n", Type.INT)).location()));
      Path inside = Files.writeString(folder.resolve("rows.parquet"), "rows");
      Path outside =
          Files.writeString(SharedServers.folder("elsewhere").resolve("rows.parquet"), "rows");
      own()
          .loadTable(TableIdentifier.of(schema.last(), "orders"))
          .newAppend()
          .appendFile(file(inside.toString()))
          .appendFile(file(outside.toString()))
          .commit();

      tarn.tables().purge(schema.child("orders"));

      assertThat(inside).doesNotExist();
      assertThat(outside).exists();
    }

    @Test
    void aTableWhoseFilesAreGoneIsListedAndDropped() throws Exception {
      assumeFalse(backend.equals("rest"), "A REST backend decides what such a table is");
      Path folder = Path.of(URI.create(create("lost", Column.of("n", Type.INT)).location()));
      Files.move(folder, SharedServers.folder("bin").resolve("lost"));

      assertThat(Page.<TableInfo>all(page -> tarn.tables().list(schema, page))).hasSize(1);
      assertThatThrownBy(() -> tarn.tables().load(schema.child("lost")))
          .isInstanceOf(StorageException.class);
      tarn.tables().purge(schema.child("lost"));
      assertThat(peer.members(schema.last())).isEmpty();
    }

    private Catalog own() {
      return ((IcebergPeer) peer).catalog();
    }

    private static DataFile file(Table table, String name) {
      return file(table.location() + "/data/" + name + ".parquet");
    }

    private static DataFile file(String path) {
      return DataFiles.builder(PartitionSpec.unpartitioned())
          .withPath(path)
          .withFileSizeInBytes(4)
          .withRecordCount(1)
          .build();
    }
  }
}
