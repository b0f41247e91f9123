package dev.tarn.formats.mirror;

import dev.tarn.formats.table.TableFile;
import java.io.IOException;
import java.util.List;
import java.util.Optional;

/** One version of a source table, whose rows are those of its files less the deleted ones. */
public interface SourceVersion {
  SourceSchema schema();

  /** Text that names this version, and no other that the table has had or will have. */
  String position();

  List<TableFile> files() throws IOException;

  /**
   * What happened after an earlier {@link #position}, if the format can tell without listing all
   * files.
   */
  Optional<FileChanges> since(String position) throws IOException;
}
