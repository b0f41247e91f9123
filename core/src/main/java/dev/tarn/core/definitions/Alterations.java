package dev.tarn.core.definitions;

import dev.tarn.api.Change;
import dev.tarn.api.ColumnChange;
import dev.tarn.api.TableChange;
import dev.tarn.api.ViewChange;
import dev.tarn.api.error.UnsupportedException;
import dev.tarn.api.table.TableDefinition;
import dev.tarn.api.view.Query;
import dev.tarn.api.view.ViewDefinition;
import dev.tarn.core.format.Alteration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;

/** What a list of changes makes of a table's or a view's description, names apart. */
public final class Alterations {
  private Alterations() {}

  public static Alteration of(TableDefinition table, List<? extends TableChange> changes) {
    List<TableChange> effective = new ArrayList<>();
    List<Change> described = new ArrayList<>();
    TableDefinition result = table;
    for (TableChange change : changes) {
      TableDefinition next = result;
      if (change instanceof Change common) {
        described.add(common);
      } else if (change instanceof ColumnChange column) {
        next = ColumnEdits.apply(result, column);
      } else if (change instanceof TableChange.Redefine) {
        throw new UnsupportedException(
            "Only a Hive table of a native catalog can be replaced as a whole. Change this one's columns and properties one by one.");
      } else if (change instanceof TableChange.AddIndex
          || change instanceof TableChange.DropIndex) {
        next = result.withLayout(LayoutEdits.index(result.layout(), change));
        // Whether the format has indexes at all is worth more than whether it has this one.
        effective.add(change);
      }
      if (change instanceof ColumnChange && !next.equals(result)) {
        effective.add(change);
      }
      result = next;
    }
    Description description =
        new Description("", table.comment(), table.properties()).apply(described);
    result = result.withComment(description.comment()).withProperties(description.properties());
    Columns.check(result);
    return new Alteration(effective, result);
  }

  /** Applies a view's changes; {@code complete} fills in what a new query leaves open. */
  public static ViewDefinition of(
      ViewDefinition view, List<? extends ViewChange> changes, UnaryOperator<Query> complete) {
    List<Change> described = new ArrayList<>();
    Query query = view.query();
    for (ViewChange change : changes) {
      if (change instanceof Change common) {
        described.add(common);
      } else if (change instanceof ViewChange.ReplaceView replace) {
        query = complete.apply(replace.query());
        described.add(Change.updateComment(replace.comment()));
      } else if (change instanceof ViewChange.SetRepresentation set) {
        query = query.with(set.representation());
      } else if (change instanceof ViewChange.RemoveRepresentation remove) {
        query = query.without(remove.dialect());
      }
    }
    Description description =
        new Description("", view.comment(), view.properties()).apply(described);
    ViewDefinition result =
        new ViewDefinition(query, description.comment(), description.properties());
    Columns.check(result);
    return result;
  }
}
