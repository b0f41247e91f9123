package dev.tarn.server.protocol.hive;

import static java.util.Objects.requireNonNull;

import dev.tarn.api.Name;
import dev.tarn.api.error.ConflictException;
import dev.tarn.api.error.UnsupportedException;
import dev.tarn.api.table.TableDefinition;
import dev.tarn.api.table.TableInfo;
import dev.tarn.core.Session;
import dev.tarn.core.hive.HiveProperties;
import dev.tarn.core.hive.HiveTable;
import dev.tarn.core.provider.TableDocuments;
import org.jspecify.annotations.Nullable;

/** Iceberg tables, of which a metastore holds only the name of the current metadata file. */
record IcebergTables(Session tarn) {
  private static final String FORMAT = "iceberg";
  private static final String PREVIOUS = "previous_metadata_location";

  static boolean holds(TableInfo table) {
    return table.format().equals(FORMAT);
  }

  String pointer(Name table) {
    return requireNonNull(documents().load(table).file());
  }

  void create(Name name, TableDefinition definition) {
    documents()
        .register(
            name,
            requireNonNull(definition.properties().get(HiveProperties.METADATA_LOCATION)),
            false);
  }

  /**
   * Commits, if the table is still at the file that the client built on. That holds whether or not
   * the client has a lock, which writers on other protocols know nothing of.
   *
   * @param expected the file, if the client has made its alter conditional
   */
  void commit(TableInfo table, HiveTable given, @Nullable String expected) {
    String file = given.parameters().get(HiveProperties.METADATA_LOCATION);
    String base = expected == null ? given.parameters().get(PREVIOUS) : expected;
    if (file == null || base == null) {
      throw new UnsupportedException(
          "%s is an Iceberg table, which changes only by a commit that names %s and %s. Change it through an Iceberg catalog."
              .formatted(table.name().display(), HiveProperties.METADATA_LOCATION, PREVIOUS));
    }
    try {
      documents().swap(table.name(), base, file);
    } catch (ConflictException e) {
      // Iceberg's client tries again only if it finds these words.
      throw new ConflictException(
          "The table has been modified. The parameter value for key '%s' is '%s'. The expected was value was '%s'"
              .formatted(HiveProperties.METADATA_LOCATION, pointer(table.name()), base),
          e);
    }
  }

  /** Whether an alter is a commit, and not only a rename of the table as it was loaded. */
  static boolean commits(HiveTable given, @Nullable String expected) {
    return expected != null || given.parameters().containsKey(PREVIOUS);
  }

  private TableDocuments documents() {
    return tarn.tableDocuments(FORMAT);
  }
}
