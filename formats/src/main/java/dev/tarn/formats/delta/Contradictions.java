package dev.tarn.formats.delta;

import dev.tarn.api.error.InvalidArgumentException;
import dev.tarn.api.table.Layout;
import dev.tarn.api.table.TableDefinition;
import dev.tarn.api.type.Column;
import dev.tarn.api.type.Type;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/**
 * Holds a declaration against a log. A declaration may promise less than the log does, as a
 * nullable column does against NOT NULL, but nothing else and nothing more.
 */
final class Contradictions {
  private static final int MAX_SHOWN = 5;

  private final List<String> found = new ArrayList<>();

  private Contradictions() {}

  static void refuse(TableDefinition declared, LoggedTable logged) {
    Contradictions contradictions = new Contradictions();
    if (!declared.columns().isEmpty()) {
      contradictions.compareFields("", declared.columns(), logged.columns());
    }
    contradictions.compareLayout(declared.layout(), logged.partitionColumns());
    List<String> found = contradictions.found;
    if (!found.isEmpty()) {
      throw new InvalidArgumentException(
          "the definition contradicts the log that is there: %s%s. Correct it, or leave out the columns and partitioning to take them from the log"
              .formatted(
                  String.join("; ", found.subList(0, Math.min(found.size(), MAX_SHOWN))),
                  found.size() > MAX_SHOWN ? "; and " + (found.size() - MAX_SHOWN) + " more" : ""));
    }
  }

  private void compareLayout(Layout declared, List<String> logged) {
    List<String> partitions = declared.partitionColumns();
    if (partitions.size() != declared.partitioning().size()
        || !(partitions.isEmpty() || fold(partitions).equals(fold(logged)))) {
      found.add(
          "it is declared partitioned by %s but the log has %s"
              .formatted(declared.partitioning(), logged.isEmpty() ? "no partitions" : logged));
    }
    NewLog.unsupportedPart(declared).ifPresent(part -> found.add("the log has no " + part));
  }

  private void compareFields(String prefix, List<Column> declared, List<Column> logged) {
    Map<String, Column> unmatched = Columns.byFoldedName(logged);
    for (Column column : declared) {
      String path = prefix + column.quotedName();
      Column match = unmatched.remove(Columns.fold(column.name()));
      if (match == null) {
        found.add("column %s is not in the log".formatted(path));
      } else {
        compareNulls(path, column.nullable(), match.nullable());
        compareTypes(path, column.type(), match.type());
      }
    }
    for (Column column : logged) {
      if (unmatched.containsKey(Columns.fold(column.name()))) {
        found.add("the log's column %s%s is not declared".formatted(prefix, column.quotedName()));
      }
    }
  }

  private void compareTypes(String path, Type declared, Type logged) {
    if (declared instanceof Type.Struct ours && logged instanceof Type.Struct theirs) {
      compareFields(path + ".", ours.fields(), theirs.fields());
    } else if (declared instanceof Type.ArrayOf ours && logged instanceof Type.ArrayOf theirs) {
      compareNulls(path + ".element", ours.containsNull(), theirs.containsNull());
      compareTypes(path + ".element", ours.element(), theirs.element());
    } else if (declared instanceof Type.MapOf ours && logged instanceof Type.MapOf theirs) {
      compareTypes(path + ".key", ours.key(), theirs.key());
      compareNulls(path + ".value", ours.valueContainsNull(), theirs.valueContainsNull());
      compareTypes(path + ".value", ours.value(), theirs.value());
    } else if (!declared.equals(logged)
        && !(declared.equals(Type.STRING) && StringLengths.isText(logged))) {
      found.add("column %s is declared %s but is %s in the log".formatted(path, declared, logged));
    }
  }

  private void compareNulls(String path, boolean declaredNullable, boolean loggedNullable) {
    if (!declaredNullable && loggedNullable) {
      found.add("column %s is declared NOT NULL but the log allows null".formatted(path));
    }
  }

  private static List<String> fold(List<String> names) {
    return names.stream().map(Columns::fold).toList();
  }
}
