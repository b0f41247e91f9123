package dev.tarn.acceptance.spark;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tarn.acceptance.ChangedTable;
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
}
