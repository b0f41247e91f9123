package dev.tarn.api;

import static java.util.Objects.requireNonNull;

import dev.tarn.api.error.InvalidArgumentException;
import dev.tarn.api.type.Column;
import dev.tarn.api.type.Expression;
import dev.tarn.api.type.Position;
import dev.tarn.api.type.Type;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A change to one column, or to a field nested in one. */
public sealed interface ColumnChange extends TableChange {
  /**
   * The names that lead to the field. A step into an array is {@code element}, and one into a map
   * is {@code key} or {@code value}.
   */
  List<String> path();

  /** Adds a column to the table, or to the struct that {@code parent} leads to. */
  record AddColumn(List<String> parent, Column column, Position position) implements ColumnChange {
    public AddColumn {
      parent = List.copyOf(parent);
      requireNonNull(column, "column");
      requireNonNull(position, "position");
    }

    @Override
    public List<String> path() {
      return Stream.concat(parent.stream(), Stream.of(column.name())).toList();
    }
  }

  /** Gives a field another name, and keeps its values. */
  record RenameColumn(List<String> path, String newName) implements ColumnChange {
    public RenameColumn {
      path = checked(path);
      requireNonNull(newName, "newName");
    }
  }

  /** Removes a field. A later one of the same name does not get its values. */
  record DropColumn(List<String> path, boolean ifExists) implements ColumnChange {
    public DropColumn {
      path = checked(path);
    }
  }

  /** Changes a field's type, which formats allow if every value stays what it was. */
  record UpdateColumnType(List<String> path, Type type) implements ColumnChange {
    public UpdateColumnType {
      path = checked(path);
      requireNonNull(type, "type");
    }
  }

  /** Sets a field's comment, or removes it if null. */
  record UpdateColumnComment(List<String> path, @Nullable String comment) implements ColumnChange {
    public UpdateColumnComment {
      path = checked(path);
    }
  }

  /** Allows or forbids nulls. */
  record UpdateColumnNullability(List<String> path, boolean nullable) implements ColumnChange {
    public UpdateColumnNullability {
      path = checked(path);
    }
  }

  /** Sets the value that writers give a field that they leave out, or removes it if null. */
  record UpdateColumnDefault(List<String> path, @Nullable Expression value)
      implements ColumnChange {
    public UpdateColumnDefault {
      path = checked(path);
    }
  }

  /** Makes a column number new rows by itself, or stop doing so. */
  record UpdateColumnAutoIncrement(List<String> path, boolean autoIncrement)
      implements ColumnChange {
    public UpdateColumnAutoIncrement {
      path = checked(path);
    }
  }

  /** Moves a field among its siblings. */
  record MoveColumn(List<String> path, Position position) implements ColumnChange {
    public MoveColumn {
      path = checked(path);
      requireNonNull(position, "position");
    }
  }

  private static List<String> checked(List<String> path) {
    if (path.isEmpty()) {
      throw new InvalidArgumentException("A change to a column must name the column.");
    }
    return List.copyOf(path);
  }
}
