package dev.tarn.core.hive;

import static java.util.Objects.requireNonNull;

import dev.tarn.api.function.FunctionDefinition;
import dev.tarn.api.function.FunctionInfo;
import dev.tarn.api.function.Implementation;
import dev.tarn.api.function.Overload;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** A metastore's {@code Function}: a Java class, and the files that hold it. */
public record HiveFunction(String name, String className, List<Implementation.Resource> resources) {
  private static final String ENGINE = "hive";
  private static final String LANGUAGE = "java";

  public HiveFunction {
    resources = List.copyOf(resources);
  }

  /** Empty if no implementation is a class for Hive. */
  public static Optional<HiveFunction> of(FunctionInfo function) {
    return function.definition().overloads().stream()
        .flatMap(overload -> overload.on(ENGINE).stream())
        .filter(each -> each.isIn(LANGUAGE) && each.entryPoint() != null)
        .findFirst()
        .map(
            each ->
                new HiveFunction(
                    HiveNames.fold(function.name().last()),
                    requireNonNull(each.entryPoint()),
                    each.resources()));
  }

  /** Only its class knows its kind, its parameters and whether it is deterministic. */
  public FunctionDefinition toDefinition() {
    Implementation implementation =
        new Implementation(ENGINE, LANGUAGE, null, className, resources, Map.of());
    return new FunctionDefinition(
        FunctionDefinition.Kind.SCALAR,
        false,
        List.of(Overload.of(List.of(), List.of(), List.of(implementation))),
        null,
        Map.of());
  }
}
