package dev.tarn.api.table;

import dev.tarn.api.Audit;
import dev.tarn.api.Name;
import dev.tarn.api.ObjectInfo;
import dev.tarn.api.type.Column;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * A table.
 *
 * @param managed whether Tarn owns the folder at the table's location; in a federated catalog,
 *     whether the source deletes the table's rows when it is dropped
 */
public record TableInfo(
    UUID id, Name name, TableDefinition definition, boolean managed, Audit audit)
    implements ObjectInfo {
  public String format() {
    return definition.format();
  }

  /** The URL of the table's folder, if it has one. */
  public @Nullable String location() {
    return definition.location();
  }

  public List<Column> columns() {
    return definition.columns();
  }

  public Layout layout() {
    return definition.layout();
  }

  @Override
  public @Nullable String comment() {
    return definition.comment();
  }

  @Override
  public Map<String, String> properties() {
    return definition.properties();
  }
}
