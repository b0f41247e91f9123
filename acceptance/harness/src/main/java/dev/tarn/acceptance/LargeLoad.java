package dev.tarn.acceptance;

/** A load so large that DuckDB writes the table's files, for another engine to read. */
public final class LargeLoad {
  private static final String COLUMNS =
      "id LONG NOT NULL, part STRING, price DECIMAL(9,2), at TIMESTAMP, note STRING NOT NULL,"
          + " tags ARRAY<INT>, sizes MAP<STRING, INT>, item STRUCT<n: LONG, day: DATE>";

  private LargeLoad() {}

  /**
   * Creates {@code main.default.NAME} in the shell's folder {@code NAME}, with three partitions.
   *
   * @param parquet over 2 MB of rows, with these columns and three values of {@code part}
   */
  public static void create(Shell shell, String name, String format, String parquet) {
    shell
        .run(
            "tarn table create main.default.%1$s --format %2$s --storage_location \"$PWD/%1$s\" --from '%3$s' --columns '%4$s' --partition_by part"
                .formatted(name, format, parquet, COLUMNS))
        .succeeded();
    int files = shell.run("grep -rl --include '*.parquet' DuckDB " + name).lines().size();
    if (files != 3) {
      throw new AssertionError("DuckDB wrote %s files for three partitions".formatted(files));
    }
  }
}
