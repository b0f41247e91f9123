package dev.tarn.acceptance.spark;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tarn.acceptance.ChangedTable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.plans.logical.Statistics;
import org.apache.spark.sql.delta.DeltaLog;
import org.apache.spark.sql.streaming.Trigger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Spark reads the tables whose rows Tarn has changed. */
class ChangedTablesIT {
  @RegisterExtension static final Spark spark = new Spark();

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "main        | iceberg | --format iceberg",
        "main_paimon | paimon  | --format paimon",
        "main_paimon | keyed   | --format paimon --primary_key id,part"
      })
  void throughTheCatalog(String catalog, String name, String flags) {
    ChangedTable.create(spark.shell(), name, flags);

    assertThat(spark.rows("SELECT * FROM %s.default.%s".formatted(catalog, name)))
        .isEqualTo(ChangedTable.ROWS);
  }

  @ParameterizedTest
  @CsvSource({"main, iceberg", "main_paimon, paimon"})
  void itsPlannerSeesTheStatistics(String catalog, String format) {
    String table = "main.default.analyzed_" + format;
    spark.tarn("table create %s --format %s --columns 'n INT, s STRING'".formatted(table, format));
    spark.tarn("sql 'INSERT INTO %s SELECT i %% 7, i::TEXT FROM range(70) t(i)'".formatted(table));
    spark.tarn("table analyze " + table);

    spark.rows("SET spark.sql.cbo.enabled = true");
    try {
      Statistics planned =
          SparkSession.active()
              .sql("SELECT n FROM %s.default.analyzed_%s".formatted(catalog, format))
              .queryExecution()
              .optimizedPlan()
              .stats();
      assertThat(planned.attributeStats().values().head().distinctCount()).hasToString("Some(7)");
    } finally {
      spark.rows("RESET spark.sql.cbo.enabled");
    }
  }

  @Test
  void aDeltaTableWithItsChangeDataFeed() {
    String folder = spark.path("fed");
    ChangedTable.create(
        spark.shell(),
        "fed",
        "--properties '{\"delta.enableChangeDataFeed\": \"true\"}' --storage_location " + folder);

    assertThat(spark.rows("SELECT * FROM spark_catalog.delta.`" + folder + "`"))
        .isEqualTo(ChangedTable.ROWS);
    assertThat(
            spark.rows(
                "SELECT _commit_version, _change_type, id, part, n FROM table_changes_by_path('%s', 2)"
                    .formatted(folder)))
        .containsExactly(
            "2,update_postimage,1,a,11",
            "2,update_postimage,4,c,41",
            "2,update_preimage,1,a,10",
            "2,update_preimage,4,b,40",
            "3,delete,2,a,20",
            "4,delete,5,d,50",
            "4,insert,6,d,60",
            "5,delete,7,f,70",
            "5,insert,9,f,90",
            "6,insert,8,e,80",
            "6,update_postimage,3,b,33",
            "6,update_preimage,3,b,30");
  }

  @Test
  void anOptimizedDeltaTableHasTheSameRowIdsStreamAndFeed() throws Exception {
    String folder = spark.path("optimized");
    String table = "spark_catalog.delta.`" + folder + "`";
    spark.run(
        """
        CREATE TABLE %1$s (id INT, n INT) USING delta CLUSTER BY (n) TBLPROPERTIES (
          'delta.enableRowTracking' = true, 'delta.enableChangeDataFeed' = true,
          'delta.enableDeletionVectors' = true, 'delta.columnMapping.mode' = 'id');
        INSERT INTO %1$s VALUES (1, 30), (2, 20), (3, 10);
        UPDATE %1$s SET n = 5 WHERE id = 2
        """
            .formatted(table));
    String rows = "SELECT *, _metadata.row_id, _metadata.row_commit_version FROM " + table;
    List<String> before = spark.rows(rows);
    spark.tarn("table create main.default.optimized --format delta --storage_location " + folder);

    spark.tarn("table optimize main.default.optimized");

    assertThat(spark.rows(rows)).isEqualTo(before);
    assertThat(spark.tarn("table read main.default.optimized --output csv").lines())
        .containsExactly("id,n", "2,5", "3,10", "1,30");
    assertThat(spark.rows("SELECT * FROM table_changes_by_path('%s', 3)".formatted(folder)))
        .isEmpty();
    spark
        .session()
        .readStream()
        .format("delta")
        .option("startingVersion", 3)
        .load(folder)
        .writeStream()
        .format("memory")
        .queryName("streamed")
        .trigger(Trigger.AvailableNow())
        .start()
        .awaitTermination();
    assertThat(spark.rows("SELECT * FROM streamed")).isEmpty();
  }

  @Test
  void anOptimizedIcebergTableHasTheSameRowLineage() {
    spark.run(
        """
        CREATE TABLE main.default.lineage (id INT, n INT) USING iceberg
          TBLPROPERTIES ('format-version' = '3', 'write.update.mode' = 'merge-on-read');
        INSERT INTO main.default.lineage VALUES (1, 30), (2, 20), (3, 10);
        UPDATE main.default.lineage SET n = 5 WHERE id = 2
        """);
    String rows = "SELECT *, _row_id, _last_updated_sequence_number FROM main.default.lineage";
    List<String> before = spark.rows(rows);

    spark.tarn("table optimize main.default.lineage");

    spark.run("REFRESH TABLE main.default.lineage");
    assertThat(spark.rows(rows)).isEqualTo(before);
    assertThat(spark.rows("SELECT count(*) FROM main.default.lineage.files")).containsExactly("1");
  }

  @Test
  void aVacuumKeepsWhatSparkNeedsOfADeltaTable() throws IOException {
    String folder = spark.path("vacuumed");
    String table = "spark_catalog.delta.`" + folder + "`";
    spark.run(
        """
        CREATE TABLE %1$s (id INT) USING delta TBLPROPERTIES ('delta.enableDeletionVectors' = 'true',
          'delta.enableChangeDataFeed' = 'true', 'delta.checkpointPolicy' = 'v2', 'delta.checkpointInterval' = '3');
        INSERT INTO %1$s VALUES (1), (2), (3), (4);
        DELETE FROM %1$s WHERE id = 1;
        UPDATE %1$s SET id = 20 WHERE id = 2
        """
            .formatted(table));
    spark.tarn("table create main.default.vacuumed --format delta --storage_location " + folder);
    assertThat(filesNamed(folder, "deletion_vector_")).isEqualTo(2);

    spark.tarn("table vacuum main.default.vacuumed --older_than 1s --force");

    assertThat(filesNamed(folder, "deletion_vector_")).isEqualTo(1);
    DeltaLog.clearCache();
    assertThat(
            spark.rows(
                "SELECT id, _change_type FROM table_changes_by_path('%s', 3)".formatted(folder)))
        .containsExactly("2,update_preimage", "20,update_postimage");
    assertThatThrownBy(() -> spark.rows("SELECT * FROM " + table + " VERSION AS OF 1"))
        .hasMessageContaining("Cannot time travel");

    spark.tarn("table vacuum main.default.vacuumed --older_than 0s --force");
    spark.run("INSERT INTO " + table + " VALUES (5)");

    assertThat(spark.rows("SELECT * FROM " + table)).containsExactly("20", "3", "4", "5");
    assertThat(filesNamed(folder, "cdc-")).isZero();
    assertThat(filesNamed(folder, "00000000000000000003.checkpoint")).isZero();
  }

  private static long filesNamed(String folder, String prefix) throws IOException {
    try (Stream<Path> files = Files.walk(Path.of(folder))) {
      return files.filter(file -> file.getFileName().toString().startsWith(prefix)).count();
    }
  }

  @ParameterizedTest
  @CsvSource({
    "delta, INT96, 2, two levels",
    "delta, TIMESTAMP_MILLIS, null, MILLIS",
    "iceberg, INT96, null,"
  })
  void aConvertedFolderOfItsOwnOldFiles(
      String format, String timestamps, String element, String refusedForIceberg) {
    String name = format + "_" + timestamps.toLowerCase(Locale.ROOT);
    String folder = spark.path(name);
    spark.session().conf().set("spark.sql.parquet.outputTimestampType", timestamps);
    spark.session().conf().set("spark.sql.parquet.writeLegacyFormat", true);
    try {
      spark
          .session()
          .sql(
              "SELECT * FROM VALUES (1, TIMESTAMP '2030-01-02 03:04:05.006', array(1, %s), map('k', 1.5), 'a/b: c%'), (2, null, array(), null, null) AS t(id, at, numbers, prices, site)"
                  .replace("%s", element))
          .write()
          .partitionBy("site")
          .parquet(folder);
    } finally {
      spark.session().conf().unset("spark.sql.parquet.outputTimestampType");
      spark.session().conf().unset("spark.sql.parquet.writeLegacyFormat");
    }
    List<String> before = rowsOfFolder(folder);

    spark
        .tarn("table create main.default.%s --storage_location %s".formatted(name, folder))
        .succeeded();
    if (refusedForIceberg != null) {
      assertThat(
              spark
                  .shell()
                  .run("tarn table convert main.default.%s --format iceberg".formatted(name))
                  .err())
          .contains(refusedForIceberg);
    }
    spark.tarn("table convert main.default.%s --format %s".formatted(name, format)).succeeded();

    String table =
        format.equals("delta") ? "spark_catalog.delta.`" + folder + "`" : "main.default." + name;
    assertThat(spark.rows("SELECT * FROM " + table)).hasSize(2).isEqualTo(before);
    assertThat(
            spark.rows("SELECT id FROM " + table + " WHERE at > '2030-01-02' AND site = 'a/b: c%'"))
        .containsExactly("1");
  }

  private static List<String> rowsOfFolder(String folder) {
    spark.session().read().parquet(folder).createOrReplaceTempView("folder");
    return spark.rows("SELECT * FROM folder");
  }
}
