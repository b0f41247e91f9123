package dev.tarn.core.format;

import dev.tarn.api.ColumnChange;
import dev.tarn.api.TableChange;
import dev.tarn.api.type.Column;
import dev.tarn.api.type.Type;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Finds what changes to columns would do to the values in files that nobody rewrites. */
public final class StoredValues {
  private final Matching matching;
  private final List<? extends TableChange> changes;

  /** How a reader finds a column's values in a file. */
  public enum Matching {
    BY_ID,
    BY_NAME,
    BY_POSITION,
    /** By name or by position: it depends on the reader, or is not known. */
    EITHER;

    private boolean usesNames() {
      return this == BY_NAME || this == EITHER;
    }

    private boolean usesPositions() {
      return this == BY_POSITION || this == EITHER;
    }
  }

  /** Of the changes, only renames and drops are needed: they say which column has become which. */
  public StoredValues(Matching matching, List<? extends TableChange> changes) {
    this.matching = matching;
    this.changes = changes;
  }

  /** Why some stored value could read differently afterwards, as a clause that names its column. */
  public Optional<String> harm(List<Column> before, List<Column> after) {
    return inFields(List.of(), before, after).findFirst();
  }

  private Stream<String> inFields(List<String> parent, List<Column> before, List<Column> after) {
    List<String> names = after.stream().map(Column::name).toList();
    return IntStream.range(0, before.size())
        .boxed()
        .flatMap(
            place -> {
              Column old = before.get(place);
              List<String> path = child(parent, old.name());
              int next = finalName(path).map(names::indexOf).orElse(-1);
              if (matching.usesPositions() && next != place) {
                return harm(
                    path,
                    "is read by its position, so its values would go to another column"
                        + (next < 0 ? " once it is dropped" : ""));
              }
              int namesake = names.indexOf(old.name());
              if (matching.usesNames() && namesake != next) {
                return harm(
                    path,
                    "is read by its name, so its values would "
                        + (namesake < 0 ? "be lost" : "go to another column"));
              }
              return next < 0 ? Stream.empty() : inType(path, old.type(), after.get(next).type());
            });
  }

  private Stream<String> inType(List<String> path, Type from, Type to) {
    if (from instanceof Type.Struct before && to instanceof Type.Struct after) {
      return inFields(path, before.fields(), after.fields());
    }
    if (from instanceof Type.ArrayOf before && to instanceof Type.ArrayOf after) {
      return inType(child(path, "element"), before.element(), after.element());
    }
    if (from instanceof Type.MapOf before && to instanceof Type.MapOf after) {
      return Stream.concat(
          inType(child(path, "key"), before.key(), after.key()),
          inType(child(path, "value"), before.value(), after.value()));
    }
    return Widening.keepsValues(from, to)
        ? Stream.empty()
        : harm(path, "is %s, and %s does not keep every such value".formatted(from, to));
  }

  /** What a field is called after the changes, unless it is dropped. */
  private Optional<String> finalName(List<String> field) {
    List<String> path = new ArrayList<>(field);
    for (TableChange change : changes) {
      if (change instanceof ColumnChange.DropColumn drop && leadsTo(drop.path(), path)) {
        return Optional.empty();
      }
      if (change instanceof ColumnChange.RenameColumn rename && leadsTo(rename.path(), path)) {
        path.set(rename.path().size() - 1, rename.newName());
      }
    }
    return Optional.of(path.get(path.size() - 1));
  }

  private static boolean leadsTo(List<String> start, List<String> path) {
    return start.size() <= path.size() && path.subList(0, start.size()).equals(start);
  }

  private static List<String> child(List<String> parent, String name) {
    return Stream.concat(parent.stream(), Stream.of(name)).toList();
  }

  private static Stream<String> harm(List<String> path, String clause) {
    return Stream.of("the column '%s' %s".formatted(String.join(".", path), clause));
  }
}
