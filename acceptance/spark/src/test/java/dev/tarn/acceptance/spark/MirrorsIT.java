package dev.tarn.acceptance.spark;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Spark writes a table in one format, and reads it through Iceberg's connector. */
class MirrorsIT {
  @RegisterExtension static final Spark spark = new Spark();

  private static final String EVERY_TYPE =
      """
      SELECT int(id) AS id, id = 1 AS flag, tinyint(id) AS tiny, smallint(id) AS small, id AS big,
        float(id / 4) AS single, id / 3 AS wide, CAST(id / 8 AS DECIMAL(7,3)) AS price,
        CAST(id / 8 AS DECIMAL(30,3)) AS total, date_add(DATE '2030-01-01', int(id)) AS day,
        timestamp_micros(1900000000000001 + id) AS zoned, TIMESTAMP_NTZ '2030-01-02 03:04:05.000006' AS wall,
        nullif('a b/%' || id, 'a b/%2') AS text, binary('b' || id) AS bytes, array(array(id), NULL) AS list,
        map('k', named_struct('n', id)) AS dictionary, named_struct('inner', array(id)) AS record
      FROM range(3)
      """;

  @Test
  void everyTypeOfDeltaReadsAndFiltersTheSame() {
    String source =
        delta(
            "delta_types", "PARTITIONED BY (text, day, zoned, price, tiny, flag) AS " + EVERY_TYPE);

    everyTypeIsTheSame(source, "main.default.delta_types");
  }

  @Test
  void everyTypeOfPaimonReadsAndFiltersTheSame() {
    spark.run(
        "CREATE TABLE main_paimon.default.paimon_types PARTITIONED BY (text, day, tiny) AS "
            + EVERY_TYPE);

    everyTypeIsTheSame("main_paimon.default.paimon_types", "main.default.paimon_types");
  }

  @Test
  void deltasDeletionVectorsAndColumnMappingAreFollowed() {
    String source =
        delta(
            "vectors",
            "PARTITIONED BY (part) TBLPROPERTIES ('delta.enableDeletionVectors' = 'true',"
                + " 'delta.columnMapping.mode' = 'name') AS SELECT id, id % 2 AS part, 'n' || id AS note FROM range(20)");

    for (String change :
        List.of(
            "DELETE FROM %s WHERE id IN (3, 4)",
            "UPDATE %s SET note = 'new' WHERE id = 5",
            "ALTER TABLE %s RENAME COLUMN note TO `the note`",
            "RESTORE TABLE %s TO VERSION AS OF 0")) {
      spark.run(change.formatted(source));
      assertSame("SELECT * FROM %s", source, "main.default.vectors");
      assertThat(spark.rows("SELECT * FROM main.default.vectors.delete_files").isEmpty())
          .isEqualTo(change.startsWith("RESTORE"));
    }
  }

  @Test
  void everyVersionSinceTheFirstLoadIsReadByTimeTravelAndIncrementally() {
    String source = delta("travelled", "AS SELECT 1 AS id, 'a' AS note");
    String mirror = "main.default.travelled";
    spark.rows("SELECT * FROM " + mirror);
    spark.run(
        """
        INSERT INTO %1$s VALUES (2, 'b');
        ALTER TABLE %1$s ADD COLUMN extra INT;
        INSERT OVERWRITE %1$s VALUES (3, 'c', 30);
        RESTORE TABLE %1$s TO VERSION AS OF 1;
        INSERT INTO %1$s VALUES (4, 'd');
        OPTIMIZE %1$s
        """
            .formatted(source));

    List<String> snapshots =
        spark.rows(
            "SELECT concat(summary['tarn.mirror.version'], ',', snapshot_id) FROM "
                + mirror
                + ".snapshots");
    assertThat(snapshots).hasSize(7);
    for (String snapshot : snapshots) {
      String[] ids = snapshot.split(",", -1);
      assertSame(
          "SELECT * FROM %s",
          source + " VERSION AS OF " + ids[0], mirror + " VERSION AS OF " + ids[1]);
    }
    spark.run(
        "CALL main.system.create_changelog_view(table => 'default.travelled', changelog_view => 'changes')");
    assertThat(spark.rows("SELECT _change_ordinal, _change_type, id FROM changes"))
        .containsExactlyInAnyOrder(
            "0,INSERT,1",
            "1,INSERT,2",
            "3,DELETE,1",
            "3,DELETE,2",
            "3,INSERT,3",
            "4,DELETE,3",
            "4,INSERT,1",
            "4,INSERT,2",
            "5,INSERT,4");
  }

  @Test
  void aPaimonTableWithAKeyIsRefusedUntilItNeedsNoMerging() {
    spark.run(
        """
        USE main_paimon.default;
        CREATE TABLE keyed (id INT, note STRING) TBLPROPERTIES ('primary-key' = 'id', 'bucket' = '1');
        INSERT INTO keyed VALUES (1, 'old'), (2, 'old');
        INSERT INTO keyed VALUES (1, 'new')
        """);
    assertThatThrownBy(() -> spark.rows("SELECT * FROM main.default.keyed"))
        .hasMessageContaining("tarn table optimize");

    spark.tarn("table optimize main.default.keyed");

    assertThat(spark.rows("SELECT * FROM main.default.keyed")).containsExactly("1,new", "2,old");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      value = {
        "keyed_vectors|'primary-key' = 'id', 'bucket' = '1'",
        "plain_vectors|'bucket' = '-1'"
      })
  void paimonsDeletionVectorsAreFollowed(String table, String options) {
    spark.run(
        "CREATE TABLE main_paimon.default.%s (id BIGINT, note STRING) TBLPROPERTIES ('deletion-vectors.enabled' = 'true', %s)"
            .formatted(table, options));

    for (String change :
        List.of(
            "INSERT INTO %s SELECT id, 'old' FROM range(2000)",
            "UPDATE %s SET note = 'new' WHERE id = 1", "DELETE FROM %s WHERE id = 2")) {
      spark.run(change.formatted("main_paimon.default." + table));
      assertSame("SELECT * FROM %s", "main_paimon.default." + table, "main.default." + table);
    }
    assertThat(spark.rows("SELECT * FROM main.default." + table + ".delete_files")).isNotEmpty();
  }

  @Test
  void listsInFilesWithSomeFieldIdsAreReadFromCopies() {
    delta(
        "mapped",
        "TBLPROPERTIES ('delta.columnMapping.mode' = 'name') AS SELECT 1 AS id, array(1) AS list");

    assertThat(spark.rows("SELECT id, list[0] FROM main.default.mapped")).containsExactly("1,1");
  }

  @Test
  void nothingThatIcebergsConnectorDoesTouchesTheSourcesFiles() throws IOException {
    delta("guarded", "AS SELECT 1 AS id");
    List<Path> before = filesOf("guarded");

    for (String statement :
        List.of(
            "DROP TABLE main.default.guarded PURGE",
            "CALL main.system.remove_orphan_files(table => 'default.guarded')",
            "CALL main.system.expire_snapshots(table => 'default.guarded')")) {
      assertThatThrownBy(() -> spark.run(statement), statement)
          .hasMessageContaining("GC is disabled");
    }
    for (String statement :
        List.of(
            "INSERT INTO main.default.guarded VALUES (2)",
            "DELETE FROM main.default.guarded",
            "ALTER TABLE main.default.guarded SET TBLPROPERTIES ('gc.enabled' = 'true')",
            "ALTER TABLE main.default.guarded RENAME TO default.other",
            "DROP TABLE main.default.guarded")) {
      assertThatThrownBy(() -> spark.run(statement), statement)
          .hasStackTraceContaining("has the format delta");
    }

    assertThat(filesOf("guarded")).isEqualTo(before);
    assertThat(spark.rows("SELECT * FROM main.default.guarded")).containsExactly("1");
  }

  /** Has Spark create a Delta table, registers it, and returns its name for Delta's connector. */
  private static String delta(String name, String definition) {
    String table = "spark_catalog.delta.`" + spark.path(name) + "`";
    spark.run("CREATE TABLE " + table + " USING delta " + definition);
    spark.tarn("table create main.default." + name + " --storage_location " + spark.path(name));
    return table;
  }

  private static void everyTypeIsTheSame(String source, String mirror) {
    assertSame("SELECT to_json(struct(*)) FROM %s", source, mirror);
    assertSame(
        "SELECT id FROM %s WHERE zoned > timestamp_micros(1900000000000001) AND text IS NOT NULL AND total > 0.1"
            + " AND wall = TIMESTAMP_NTZ '2030-01-02 03:04:05.000006'",
        source, mirror);
    assertSame("SELECT count(*), min(big), max(total) FROM %s", source, mirror);
  }

  private static void assertSame(String query, String source, String mirror) {
    assertThat(spark.rows(query.formatted(mirror)))
        .isNotEmpty()
        .isEqualTo(spark.rows(query.formatted(source)));
  }

  private static List<Path> filesOf(String table) throws IOException {
    try (Stream<Path> files = Files.walk(Path.of(spark.path(table)))) {
      return files.sorted().toList();
    }
  }
}
