package dev.tarn.formats.mirror;

import java.io.IOException;
import java.time.Instant;
import java.util.List;
import java.util.Optional;

/** One version of a source table, whose rows are those of its files less the deleted ones. */
public interface SourceVersion {
  long number();

  /** Text that names this version, and no other that the table has had or will have. */
  String position();

  Instant time();

  SourceSchema schema();

  List<SourceFile> files() throws IOException;

  /** What it changed in the version before, if the format can tell without listing all files. */
  Optional<FileChanges> changes() throws IOException;

  /** Whether it is certain to have the same rows as the version before, as after a compaction. */
  boolean keepsRows() throws IOException;
}
