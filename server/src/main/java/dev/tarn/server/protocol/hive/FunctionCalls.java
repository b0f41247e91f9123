package dev.tarn.server.protocol.hive;

import static dev.tarn.server.protocol.hive.HiveError.ALREADY_EXISTS;
import static dev.tarn.server.protocol.hive.HiveError.INVALID_OBJECT;
import static dev.tarn.server.protocol.hive.HiveError.INVALID_OPERATION;
import static dev.tarn.server.protocol.hive.HiveError.META;
import static dev.tarn.server.protocol.hive.HiveError.NO_SUCH_OBJECT;

import dev.tarn.api.Change;
import dev.tarn.api.FunctionChange;
import dev.tarn.api.Name;
import dev.tarn.api.ObjectKind;
import dev.tarn.api.Page;
import dev.tarn.api.error.InvalidArgumentException;
import dev.tarn.api.error.NotFoundException;
import dev.tarn.api.function.FunctionDefinition;
import dev.tarn.api.function.FunctionInfo;
import dev.tarn.api.function.Functions;
import dev.tarn.api.function.Implementation;
import dev.tarn.api.function.Overload;
import dev.tarn.core.hive.HiveFunction;
import dev.tarn.core.hive.HiveNames;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Functions, of which a client sees those that have a Java class for Hive. */
record FunctionCalls(Metastore metastore) {
  /** Hive numbers these from 1. */
  private static final List<String> RESOURCE_TYPES = List.of("jar", "file", "archive");

  private static final int USER = 1;
  private static final int JAVA = 1;

  record Function(
      String name,
      String dbName,
      String className,
      @Nullable String ownerName,
      int ownerType,
      int createTime,
      int functionType,
      List<Resource> resources,
      @Nullable String catName) {}

  record Resource(int type, String uri) {}

  record AllResponse(List<Function> functions) {}

  @Rpc(
      name = "get_function",
      errors = {META, NO_SUCH_OBJECT})
  Function load(String database, String name) {
    return send(existing(database, name)).orElseThrow();
  }

  @Rpc(name = "get_functions", errors = META)
  List<String> names(String database, @Nullable String pattern) {
    return in(metastore.schema(database).name()).stream()
        .map(Function::name)
        .filter(Patterns.names(pattern))
        .toList();
  }

  @Rpc(name = "get_all_functions", errors = META)
  AllResponse all() {
    return new AllResponse(
        metastore.schemaNames().values().stream()
            .flatMap(
                schema -> Metastore.ifShown(() -> in(metastore.catalog().child(schema))).stream())
            .flatMap(List::stream)
            .toList());
  }

  @Rpc(
      name = "create_function",
      errors = {ALREADY_EXISTS, INVALID_OBJECT, META, NO_SUCH_OBJECT})
  void create(Function function) {
    Name name = metastore.in(function.catName()).newFunction(function.dbName(), function.name());
    functions().create(name, receive(function));
  }

  @Rpc(
      name = "alter_function",
      errors = {INVALID_OPERATION, META})
  void alter(String database, String name, Function function) {
    FunctionInfo before = existing(database, name);
    if (!metastore.schema(function.dbName()).name().equals(before.name().parent())) {
      throw new InvalidArgumentException(
          "The function %s cannot move to another database. Create it there."
              .formatted(before.name().display()));
    }
    List<FunctionChange> changes = new ArrayList<>();
    if (!function.name().equalsIgnoreCase(before.name().last())) {
      changes.add(Change.rename(metastore.newFunction(function.dbName(), function.name()).last()));
    }
    Implementation given = receive(function).overloads().get(0).implementations().get(0);
    for (Overload overload : before.definition().overloads()) {
      if (overload.on(given.engine()).filter(old -> !old.equals(given)).isPresent()) {
        changes.add(new FunctionChange.RemoveImplementation(overload.signature(), given.engine()));
        changes.add(new FunctionChange.AddImplementation(overload.signature(), given));
      }
    }
    functions().alter(before.name(), changes);
  }

  @Rpc(
      name = "drop_function",
      errors = {NO_SUCH_OBJECT, META})
  void drop(String database, String name) {
    functions().drop(existing(database, name).name());
  }

  private Functions functions() {
    return metastore.tarn().functions();
  }

  /** Spark tells a missing function by its name and "does not exist" in the message. */
  private FunctionInfo existing(String database, String name) {
    FunctionInfo function = metastore.function(database, name);
    if (HiveFunction.of(function).isEmpty()) {
      throw new NotFoundException(ObjectKind.FUNCTION, function.name());
    }
    return function;
  }

  private List<Function> in(Name schema) {
    return Page.<FunctionInfo>all(page -> functions().list(schema, page)).stream()
        .flatMap(function -> send(function).stream())
        .toList();
  }

  private static Optional<Function> send(FunctionInfo info) {
    return HiveFunction.of(info)
        .map(
            function ->
                new Function(
                    function.name(),
                    HiveNames.fold(info.name().parent().last()),
                    function.className(),
                    info.audit().createdBy(),
                    USER,
                    (int) info.audit().createdAt().getEpochSecond(),
                    JAVA,
                    function.resources().stream()
                        .map(
                            each ->
                                new Resource(
                                    Math.max(0, RESOURCE_TYPES.indexOf(each.type())) + 1,
                                    each.uri()))
                        .toList(),
                    Metastore.DEFAULT_CATALOG));
  }

  private static FunctionDefinition receive(Function function) {
    return new HiveFunction(
            function.name(),
            function.className(),
            function.resources().stream().map(FunctionCalls::receive).toList())
        .toDefinition();
  }

  private static Implementation.Resource receive(Resource resource) {
    if (resource.type() < 1 || resource.type() > RESOURCE_TYPES.size()) {
      throw new InvalidArgumentException(
          "The resource %s must be a jar, a file or an archive.".formatted(resource.uri()));
    }
    return new Implementation.Resource(RESOURCE_TYPES.get(resource.type() - 1), resource.uri());
  }
}
