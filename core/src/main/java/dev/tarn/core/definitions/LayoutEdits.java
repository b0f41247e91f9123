package dev.tarn.core.definitions;

import dev.tarn.api.TableChange;
import dev.tarn.api.error.InvalidArgumentException;
import dev.tarn.api.table.Layout;
import dev.tarn.api.type.Expression;
import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;

/** Keeps a layout in step with the columns that it names. */
final class LayoutEdits {
  private LayoutEdits() {}

  /** The layout after a field, and so all fields inside it, got another name. */
  static Layout renamed(Layout layout, List<String> path, String newName) {
    return map(
        layout,
        field -> {
          if (!isWithin(field, path)) {
            return field;
          }
          List<String> renamed = new ArrayList<>(field.path());
          renamed.set(path.size() - 1, newName);
          return new Expression.Field(renamed);
        });
  }

  /** Checks that a field may go. */
  static Layout without(Layout layout, List<String> path) {
    return map(
        layout,
        field -> {
          if (isWithin(field, path)) {
            throw new InvalidArgumentException(
                "The column '%s' cannot be dropped: the table is partitioned, sorted or keyed by '%s'."
                    .formatted(String.join(".", path), field));
          }
          return field;
        });
  }

  /** Adds or drops an index. That a dropped one was there is for the format to insist on. */
  static Layout index(Layout layout, TableChange change) {
    List<Layout.Index> indexes = new ArrayList<>(layout.indexes());
    if (change instanceof TableChange.AddIndex add) {
      indexes.add(add.index());
    } else {
      indexes.removeIf(index -> ((TableChange.DropIndex) change).name().equals(index.name()));
    }
    return new Layout(layout.partitioning(), layout.sortOrders(), layout.distribution(), indexes);
  }

  private static boolean isWithin(Expression.Field field, List<String> path) {
    return field.path().size() >= path.size() && field.path().subList(0, path.size()).equals(path);
  }

  private static Layout map(Layout layout, UnaryOperator<Expression.Field> edit) {
    Layout.Distribution distribution = layout.distribution();
    return new Layout(
        map(layout.partitioning(), edit),
        layout.sortOrders().stream()
            .map(
                order ->
                    new Layout.SortOrder(
                        map(order.term(), edit), order.ascending(), order.nullsFirst()))
            .toList(),
        new Layout.Distribution(
            distribution.strategy(), distribution.number(), map(distribution.terms(), edit)),
        layout.indexes().stream()
            .map(
                index ->
                    new Layout.Index(
                        index.kind(), index.name(), index.fields().stream().map(edit).toList()))
            .toList());
  }

  private static List<Expression> map(
      List<Expression> terms, UnaryOperator<Expression.Field> edit) {
    return terms.stream().map(term -> map(term, edit)).toList();
  }

  private static Expression map(Expression term, UnaryOperator<Expression.Field> edit) {
    if (term instanceof Expression.Call call) {
      return new Expression.Call(call.function(), map(call.arguments(), edit));
    }
    return term instanceof Expression.Field field ? edit.apply(field) : term;
  }
}
