package dev.tarn.engine.job;

import static java.util.Objects.requireNonNull;

import dev.tarn.api.Tarn;
import dev.tarn.api.error.StorageException;
import dev.tarn.api.table.TableInfo;
import dev.tarn.formats.rows.Tables;
import dev.tarn.formats.table.Filter;
import dev.tarn.formats.table.TableFile;
import dev.tarn.storage.FileErrors;
import dev.tarn.storage.Location;
import java.io.IOException;
import java.util.regex.Pattern;

/** What must be known of a table's files before and after Spark optimizes it. */
public final class SparkFit {
  private static final Pattern NOT_FOR_SPARK =
      Pattern.compile(
          "write\\..*(path|location-provider.impl)|data-file\\.(external-paths|path-directory)|delta\\.feature\\.catalog.*");

  private SparkFit() {}

  /**
   * Spark is not kept to a table's folder as a worker is, so it gets no table that leads elsewhere.
   * It reaches a Delta table by its path, which a catalog-managed one forbids.
   */
  public static boolean fits(Tarn tarn, TableInfo table) {
    if (table.properties().keySet().stream().anyMatch(NOT_FOR_SPARK.asMatchPredicate())) {
      return false;
    }
    // To Paimon, what follows a dollar sign names a branch or a system table.
    if (table.format().equals("paimon") && table.name().last().contains("$")) {
      return false;
    }
    try {
      Location folder = real(Location.parse(requireNonNull(table.location())));
      for (TableFile file : Tables.open(tarn, table).version(null).files(Filter.ALL)) {
        if (!folder.contains(real(file.location()))) {
          return false;
        }
      }
      return true;
    } catch (IOException e) {
      throw new StorageException(
          "Cannot list the files of %s: %s."
              .formatted(table.name().display(), FileErrors.describe(e)),
          e);
    }
  }

  public static long version(Tarn tarn, TableInfo table) {
    return Tables.open(tarn, table).version(null).number();
  }

  private static Location real(Location location) throws IOException {
    return location.isLocal() ? Location.of(location.toPath().toRealPath()) : location;
  }
}
