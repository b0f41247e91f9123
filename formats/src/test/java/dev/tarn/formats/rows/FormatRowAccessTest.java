package dev.tarn.formats.rows;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tarn.api.Name;
import dev.tarn.api.Tarn;
import dev.tarn.api.error.UnsupportedException;
import dev.tarn.api.rows.Row;
import dev.tarn.api.rows.TableRows;
import dev.tarn.api.table.TableDefinition;
import dev.tarn.api.type.Column;
import dev.tarn.api.type.Type;
import dev.tarn.core.Lakehouse;
import dev.tarn.core.format.TableFormat;
import dev.tarn.core.objects.Caller;
import dev.tarn.core.source.imports.ImportSources;
import dev.tarn.core.storage.CatalogStorage;
import dev.tarn.core.storage.Home;
import dev.tarn.core.store.Store;
import dev.tarn.core.store.sql.SqlStore;
import dev.tarn.formats.delta.DeltaFormat;
import dev.tarn.formats.plain.PlainFiles;
import dev.tarn.storage.Bulkhead;
import dev.tarn.storage.Location;
import dev.tarn.storage.local.LocalStorage;
import java.nio.file.Path;
import java.time.Clock;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class FormatRowAccessTest {
  @TempDir Path folder;
  private Store store;
  private Tarn tarn;

  @BeforeEach
  void openCatalog() {
    store = SqlStore.sqlite(folder.resolve("tarn.db"));
    List<TableFormat> formats = new ArrayList<>(PlainFiles.all());
    formats.add(new DeltaFormat(LocalStorage.INSTANCE));
    tarn =
        Lakehouse.open(
                new Lakehouse.Parts(
                    store,
                    CatalogStorage.local(),
                    formats,
                    List.of(),
                    List.of(),
                    ImportSources.NONE,
                    new Bulkhead.Group(),
                    new Home(Location.of(folder)),
                    Location.of(folder.resolve("warehouse")),
                    Clock.systemUTC()))
            .as(Caller.administrator("etl", "test"));
  }

  @AfterEach
  void closeCatalog() {
    store.close();
  }

  @Test
  void opensALocalDeltaTable() {
    assertThat(
            open("delta", folder.resolve("t").toString())
                .append(List.of(Row.of(1)).iterator())
                .rows())
        .isOne();
  }

  @Test
  void saysWhyOtherTablesHaveNoRows() {
    assertThatThrownBy(() -> open("csv", "/data/t"))
        .isInstanceOf(UnsupportedException.class)
        .hasMessageContaining("main.default.csv has the format csv");
    assertThatThrownBy(() -> open("delta", "gs://bucket/t"))
        .isInstanceOf(UnsupportedException.class)
        .hasMessageContaining("main.default.delta is at gs://bucket/t");
  }

  private TableRows open(String format, String location) {
    return tarn.rows(
        tarn.tables()
            .create(
                Name.of("default", "main", "default", format),
                TableDefinition.of(format, List.of(Column.of("id", Type.INT)))
                    .withLocation(location)));
  }
}
