package dev.tarn.core.source;

import dev.tarn.api.rows.RowReader;
import dev.tarn.api.spi.SourceReads;
import dev.tarn.api.type.Column;
import java.util.List;

/**
 * The rows of a database's table or view, as {@link SourceReads} describes them. These calls may
 * take long. They are made outside the source's bounded calls, and go on after it is closed, so
 * each needs a connection of its own.
 */
public interface SourceRelation {
  List<Column> columns();

  /** Asks the database nothing until the first row is wanted. */
  RowReader read(SourceReads.Request request);

  String explain(SourceReads.Request request);
}
