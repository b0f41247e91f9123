package dev.tarn.acceptance.providers;

import static dev.tarn.acceptance.providers.SharedServers.SHELL;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tarn.api.CatalogDefinition;
import dev.tarn.api.DropMode;
import dev.tarn.api.Name;
import dev.tarn.api.SchemaDefinition;
import dev.tarn.api.Tarn;
import dev.tarn.api.rows.ParquetFiles;
import dev.tarn.api.rows.Row;
import dev.tarn.api.table.PartitionDefinition;
import dev.tarn.api.table.TableDefinition;
import dev.tarn.api.table.TableInfo;
import dev.tarn.api.type.Column;
import dev.tarn.api.type.Type;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

/**
 * One query on the command line, over a table of every kind. Each has a row for each of two days.
 */
class QueriesIT {
  private static final List<LocalDate> DAYS =
      List.of(LocalDate.of(2030, 1, 1), LocalDate.of(2030, 1, 2));

  private final Tarn tarn = SharedServers.TARN;
  private final String schema = SharedServers.fresh("joined");

  @Test
  void oneQueryJoinsEveryKindOfTableAndOneConditionNarrowsThemAll() throws IOException {
    SharedServers.METASTORE.start();
    Name own = schemaIn(CatalogDefinition.nativeCatalog());
    Name hive = schemaIn(Definitions.hive());
    List<Name> tables = new ArrayList<>();
    for (String format : List.of("delta", "iceberg", "paimon")) {
      TableInfo table = tarn.tables().create(own.child(format), daily(format));
      tarn.rows(table).append(DAYS.stream().map(day -> Row.of(value(day), day)).iterator());
      tables.add(table.name());
    }
    for (String format : List.of("parquet", "csv", "json")) {
      tables.add(plain(own, format));
    }
    for (String format : List.of("parquet", "text")) {
      Name table = plain(hive, format);
      tarn.partitions().add(table, DAYS.stream().map(QueriesIT::partition).toList());
      tables.add(table);
    }
    Name postgres = inDatabase(SharedServers.POSTGRES, Definitions.postgresql());
    Name mysql = inDatabase(SharedServers.MYSQL, Definitions.mysql());
    tables.addAll(List.of(postgres, mysql));
    StringBuilder values = new StringBuilder("t.n");
    StringBuilder joins = new StringBuilder(tables.get(0).display() + " t");
    for (int i = 1; i < tables.size(); i++) {
      values.append(" + t%s.n".formatted(i));
      joins.append(" JOIN %s t%s USING (day)".formatted(tables.get(i).display(), i));
    }
    String query =
        "SELECT day, %s AS total FROM %s WHERE day = '2030-01-02'".formatted(values, joins);

    assertThat(SHELL.run("tarn sql --output csv \"%s\"".formatted(query)).lines())
        .containsExactly("day,total", "2030-01-02,20");
    assertThat(SHELL.run("tarn sql --remote --output csv \"%s\"".formatted(query)).lines())
        .containsExactly("day,total", "2030-01-02,20");
    List<String> plan =
        SHELL.run("tarn sql --output jsonl \"EXPLAIN %s\"".formatted(query)).lines();
    assertThat(plan).filteredOn(line -> line.contains("read 1 of 2 files")).hasSize(8);
    assertThat(plan)
        .filteredOn(line -> line.contains("asked of its database"))
        .hasSize(2)
        .allSatisfy(
            line -> assertThat(line).contains(" WHERE ", "2030-01-02").doesNotContain("unread"));

    for (Name table : List.of(hive.child("text"), postgres, mysql)) {
      assertThat(
              SHELL
                  .run("tarn table read %s --columns day,n --output csv".formatted(table.display()))
                  .lines())
          .containsExactly("day,n", "2030-01-01,1", "2030-01-02,2");
      assertThat(SharedServers.SERVER.get("/ui/table/" + table + "/rows").body())
          .contains("2030-01-01", "2030-01-02");
    }
    for (Name source : List.of(own, hive, postgres.parent(), mysql.parent())) {
      tarn.schemas().drop(source, true);
      tarn.catalogs().drop(source.parent(), DropMode.FORCE);
    }
  }

  private Name schemaIn(CatalogDefinition definition) {
    Name catalog = Name.of(Tarn.DEFAULT_METALAKE, SharedServers.fresh("source"));
    tarn.catalogs().create(catalog, definition);
    return tarn.schemas().create(catalog.child(schema), SchemaDefinition.empty()).name();
  }

  private Name inDatabase(SqlService server, CatalogDefinition definition) {
    server.start();
    Name table = schemaIn(definition).child("t");
    server.sql(
        "CREATE TABLE %s.t (n int, day date, unread text)".formatted(schema),
        "INSERT INTO %s.t VALUES (1, '2030-01-01', 'a'), (2, '2030-01-02', 'b')".formatted(schema));
    return table;
  }

  private Name plain(Name parent, String format) throws IOException {
    Path folder = SharedServers.folder(format);
    for (LocalDate day : DAYS) {
      Path file = Files.createDirectory(folder.resolve("day=" + day)).resolve("0." + format);
      switch (format) {
        case "parquet" ->
            ParquetFiles.load()
                .write(
                    file,
                    List.of(Column.of("n", Type.INT)),
                    List.of(Row.of(value(day))).iterator());
        case "json" -> Files.writeString(file, "{\"n\":%s}".formatted(value(day)));
        default -> Files.writeString(file, (format.equals("csv") ? "n\n" : "") + value(day));
      }
    }
    return tarn.tables()
        .create(parent.child(format), daily(format).withLocation(folder.toString()))
        .name();
  }

  private static TableDefinition daily(String format) {
    return TableDefinition.newBuilder(format)
        .column("n", Type.INT)
        .column("day", Type.DATE)
        .partitionKeys("day")
        .build();
  }

  private static PartitionDefinition partition(LocalDate day) {
    return new PartitionDefinition(
        List.of(new PartitionDefinition.Value("day", Type.DATE, day.toString())), Map.of());
  }

  private static int value(LocalDate day) {
    return day.getDayOfMonth();
  }
}
