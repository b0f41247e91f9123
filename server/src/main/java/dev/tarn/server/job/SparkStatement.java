package dev.tarn.server.job;

import static java.util.Objects.requireNonNull;

import dev.tarn.api.connect.EngineSettings;
import dev.tarn.api.table.TableInfo;
import dev.tarn.storage.Location;
import java.io.IOException;
import java.io.StringReader;
import java.util.Properties;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The settings with which Spark runs a format's own compaction, and no deletion of files. */
final class SparkStatement {
  private static final String EXTENSIONS = "spark.sql.extensions";

  private SparkStatement() {}

  /** Those of {@code tarn connect spark}, with the extension of the table's format alone. */
  static Properties settings(TableInfo table, EngineSettings engine) throws IOException {
    Properties settings = new Properties();
    settings.load(new StringReader(engine.of(EngineSettings.Engine.SPARK)));
    settings.setProperty(
        EXTENSIONS,
        Stream.of(
                (settings.getProperty(EXTENSIONS) + ",io.delta.sql.DeltaSparkSessionExtension")
                    .split(",", -1))
            .filter(extension -> extension.contains(table.format()))
            .collect(Collectors.joining(",")));
    if (table.format().equals("delta")) {
      settings.setProperty(
          "spark.sql.catalog.spark_catalog", "org.apache.spark.sql.delta.catalog.DeltaCatalog");
    }
    // Or ${...} in a name would be replaced.
    settings.setProperty("spark.sql.variable.substitute", "false");
    settings.setProperty("spark.sql.parser.escapedStringLiterals", "false");
    settings.setProperty("tarn.statement", of(table, engine.alias()));
    return settings;
  }

  private static String of(TableInfo table, String alias) {
    String name =
        table.name().parts().stream()
            .skip(2)
            .map(SparkStatement::quoted)
            .collect(Collectors.joining("."));
    if (table.format().equals("iceberg")) {
      return "CALL %s.system.rewrite_data_files(table => %s, options => map('min-input-files', '2'))"
          .formatted(quoted(alias), literal(quoted(alias) + "." + name));
    }
    if (table.format().equals("paimon")) {
      // A Paimon writer expires snapshots as it commits, unless it is to keep them all.
      String catalog = quoted(alias + "_paimon");
      return "CALL %s.sys.compact(table => %s, options => 'snapshot.num-retained.min=%3$s,snapshot.num-retained.max=%3$s')"
          .formatted(catalog, literal(catalog + "." + name), Integer.MAX_VALUE);
    }
    Location folder = Location.parse(requireNonNull(table.location()));
    return "OPTIMIZE delta."
        + quoted(
            folder.isLocal()
                ? "file:" + folder.toPath()
                : folder.toString().replaceFirst("^s3:", "s3a:"));
  }

  private static String quoted(String name) {
    return "`" + name.replace("`", "``") + "`";
  }

  private static String literal(String text) {
    return "'" + text.replace("\\", "\\\\").replace("'", "\\'") + "'";
  }
}
