package dev.tarn.api.migration;

import dev.tarn.api.Name;
import java.util.function.Consumer;

/** Moves catalogs in and tables out. No data is copied or deleted. */
public interface Migration {

  /**
   * Copies what a source holds into a native catalog, which is created if it is missing. An object
   * that cannot be brought is in the report, and does not stop the others. An import that is cut
   * short can be run again, and a later run brings what has changed. Only an administrator may.
   *
   * @param progress hears of each object as it is settled, from one thread at a time. The import
   *     stops if it throws.
   */
  ImportReport importFrom(ImportRequest request, Consumer<ImportReport.Item> progress);

  default ImportReport importFrom(ImportRequest request) {
    return importFrom(request, item -> {});
  }

  /**
   * Removes a table from its native catalog so that another catalog can take it. Its files stay for
   * good, even if it was managed, and it cannot be restored. Only its owner may.
   *
   * @return what to register elsewhere: an Iceberg table's last metadata file, or any other's
   *     folder
   */
  String unregister(Name table);
}
