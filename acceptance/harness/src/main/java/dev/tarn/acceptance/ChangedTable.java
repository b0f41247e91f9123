package dev.tarn.acceptance;

import java.util.List;

/** A table that has been through every kind of change, for engines to read. */
public final class ChangedTable {
  /** The values of {@code id}, {@code part}, {@code n} and {@code note} that it ends with. */
  public static final List<String> ROWS =
      List.of(
          "1,a,11,null", "3,b,33,new", "4,c,41,null", "6,d,60,null", "8,e,80,new", "9,f,90,null");

  private ChangedTable() {}

  /** Makes {@code main.default.NAME}, with more flags for {@code table create}. */
  public static void create(Shell shell, String name, String flags) {
    shell
        .run(
            """
            set -e
            table=main.default.%s
            tarn table create $table --columns 'id INT, part STRING, n INT' --partition_by part %s
            tarn sql "
              INSERT INTO $table VALUES (1, 'a', 10), (2, 'a', 20), (3, 'b', 30), (4, 'b', 40), (5, 'd', 50), (7, 'f', 70);
              UPDATE $table SET n = n + 1, part = if(id = 4, 'c', part) WHERE id IN (1, 4);
              DELETE FROM $table WHERE id = 2;
              MERGE INTO $table USING (VALUES (5, 'd', 0), (6, 'd', 60)) s(id, part, n) USING (id)
                WHEN MATCHED THEN DELETE WHEN NOT MATCHED THEN INSERT"
            printf 'id,part,n\\n9,f,90\\n' | tarn table write $table --mode overwrite --where "part = 'f'"
            printf 'id,part,n,note\\n3,b,33,new\\n8,e,80,new\\n' | tarn table write $table --mode merge --on id --evolve
            """
                .formatted(name, flags))
        .succeeded();
  }
}
