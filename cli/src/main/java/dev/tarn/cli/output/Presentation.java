package dev.tarn.cli.output;

import com.fasterxml.jackson.databind.JsonNode;
import dev.tarn.api.CatalogInfo;
import dev.tarn.api.ObjectInfo;
import dev.tarn.api.SchemaInfo;
import dev.tarn.api.table.TableInfo;
import dev.tarn.api.type.Column;
import dev.tarn.json.unity.UnityJson;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** What is shown of one kind of object. */
public final class Presentation<T extends ObjectInfo> {
  public static final Presentation<CatalogInfo> CATALOG =
      new Presentation<>(
          UnityJson::catalog,
          catalog -> List.of(),
          List.of(
              Fact.listed("Type", catalog -> catalog.type().name()),
              Fact.listed("Provider", CatalogInfo::provider),
              Fact.detail("State", catalog -> catalog.inUse() ? null : "disabled"),
              Fact.detail("Storage root", CatalogInfo::storageRoot)));

  public static final Presentation<SchemaInfo> SCHEMA =
      new Presentation<>(
          UnityJson::schema,
          schema -> List.of(),
          List.of(Fact.detail("Storage root", SchemaInfo::storageRoot)));

  public static final Presentation<TableInfo> TABLE =
      new Presentation<>(
          UnityJson::table,
          TableInfo::columns,
          List.of(
              Fact.listed("Type", table -> table.managed() ? "MANAGED" : "EXTERNAL"),
              Fact.listed("Format", table -> table.format().toUpperCase(Locale.ROOT)),
              Fact.detail("Location", TableInfo::location),
              Fact.detail("Partitioned by", Presentation::partitioning)));

  private final Function<T, JsonNode> json;
  private final Function<T, List<Column>> columns;
  private final List<Fact<T>> facts = new ArrayList<>();

  /** Something that may be said of an object. Lists have room only for those that are listed. */
  record Fact<T>(String label, boolean listed, Function<T, @Nullable String> value) {
    static <T> Fact<T> listed(String label, Function<T, @Nullable String> value) {
      return new Fact<>(label, true, value);
    }

    static <T> Fact<T> detail(String label, Function<T, @Nullable String> value) {
      return new Fact<>(label, false, value);
    }
  }

  private Presentation(
      Function<T, JsonNode> json, Function<T, List<Column>> columns, List<Fact<T>> ownFacts) {
    this.json = json;
    this.columns = columns;
    facts.add(Fact.listed("Name", object -> object.name().display()));
    facts.addAll(ownFacts);
    facts.add(Fact.listed("Created", object -> time(object.audit().createdAt())));
    facts.add(Fact.detail("Updated", object -> time(object.audit().updatedAt())));
    facts.add(Fact.detail("Id", object -> object.id().toString()));
    facts.add(Fact.listed("Comment", ObjectInfo::comment));
  }

  /** The object in Unity Catalog's shape, which scripts rely on. */
  JsonNode json(T object) {
    return json.apply(object);
  }

  List<Column> columns(T object) {
    return columns.apply(object);
  }

  List<Fact<T>> facts() {
    return facts;
  }

  private static @Nullable String partitioning(TableInfo table) {
    return table.layout().partitioning().isEmpty()
        ? null
        : table.layout().partitioning().stream()
            .map(Object::toString)
            .collect(Collectors.joining(", "));
  }

  private static String time(Instant instant) {
    return instant.truncatedTo(ChronoUnit.SECONDS).toString();
  }
}
