package dev.tarn.core.source.imports;

import dev.tarn.api.PropertyMaps;
import dev.tarn.api.SchemaDefinition;
import dev.tarn.api.fileset.FilesetDefinition;
import dev.tarn.api.function.FunctionDefinition;
import dev.tarn.api.model.VersionDefinition;
import dev.tarn.api.table.TableDefinition;
import dev.tarn.api.view.ViewDefinition;
import dev.tarn.core.format.TableFormat;
import dev.tarn.core.format.TableState;
import dev.tarn.storage.Location;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What an object is. A later run tells by this whether it has changed. */
public sealed interface Content {

  /** A schema, or the catalog. */
  record Schema(SchemaDefinition definition) implements Content {}

  /**
   * A table, as {@link TableFormat#register} takes it.
   *
   * @param version if the source decides its commits, what it is at now, such as a metadata file
   * @param marks the rest of its {@link TableState}, if its files alone do not tell that
   * @param managed whether its engines count on a drop taking its files away
   */
  record Table(
      TableDefinition definition,
      @Nullable String version,
      Map<String, String> marks,
      boolean managed)
      implements Content {

    public Table {
      marks = PropertyMaps.copyOf(marks);
    }

    public Table(TableDefinition definition, @Nullable String version, Map<String, String> marks) {
      this(definition, version, marks, false);
    }

    public Table withManaged(boolean managed) {
      return new Table(definition, version, marks, managed);
    }

    public static Table of(TableDefinition definition, @Nullable String version) {
      return new Table(definition, version, Map.of());
    }

    /** A table that its files describe. */
    public static Table at(String format, Location location, @Nullable String version) {
      return of(TableDefinition.of(format, List.of()).withLocation(location.toString()), version);
    }
  }

  /**
   * A table that this source cannot describe, though it knows its rights and tags. Those go to a
   * table of the same name and folder, if Tarn has one.
   *
   * @param advice how to bring the table itself
   */
  record Elsewhere(String folder, String advice) implements Content {

    public static Elsewhere at(@Nullable String location, String advice) {
      return new Elsewhere(location == null ? "" : Location.parse(location).toString(), advice);
    }
  }

  /** A view. */
  record View(ViewDefinition definition) implements Content {}

  /** A function. */
  record Function(FunctionDefinition definition) implements Content {}

  /** A fileset, which becomes external. */
  record Fileset(FilesetDefinition definition) implements Content {}

  /** A model. */
  record Model(@Nullable String comment, Map<String, String> properties, List<Version> versions)
      implements Content {

    public Model {
      properties = PropertyMaps.copyOf(properties);
      versions = versions.stream().sorted(Comparator.comparingInt(Version::number)).toList();
    }

    /** A version, which keeps its number. */
    public record Version(int number, VersionDefinition definition) {}
  }
}
