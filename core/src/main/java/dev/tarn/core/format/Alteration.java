package dev.tarn.core.format;

import dev.tarn.api.TableChange;
import dev.tarn.api.table.TableDefinition;
import java.util.List;

/**
 * What is asked of a table's format. The core has seen that each change names fields that exist at
 * its turn, and keeps names distinct; whether the rows survive it is for the format to say.
 *
 * @param changes the changes to columns and indexes, in order, without those that change nothing
 * @param result the table after them, with its new comment and properties
 */
public record Alteration(List<TableChange> changes, TableDefinition result) {
  public Alteration {
    changes = List.copyOf(changes);
  }
}
