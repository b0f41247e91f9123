package dev.tarn.api.function;

import dev.tarn.api.PropertyMaps;
import dev.tarn.api.error.InvalidArgumentException;
import dev.tarn.api.type.Column;
import dev.tarn.api.type.Type;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;

/**
 * A function for one list of parameter types.
 *
 * @param results one for a scalar or an aggregate, and the columns for a table function; none if
 *     they are not declared
 * @param implementations at most one for each engine
 * @param spelling what a protocol's client said that only that protocol can say again. Keys start
 *     with the protocol's name.
 */
public record Overload(
    List<Column> parameters,
    List<Column> results,
    List<Implementation> implementations,
    Map<String, String> spelling) {
  /** The name of a result that was given none. */
  public static final String RESULT = "result";

  public Overload {
    parameters = List.copyOf(parameters);
    results = List.copyOf(results);
    implementations = List.copyOf(implementations);
    spelling = PropertyMaps.copyOf(spelling);
    Set<String> engines = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
    for (Implementation implementation : implementations) {
      if (!engines.add(implementation.engine())) {
        throw new InvalidArgumentException(
            "The function has an implementation for '%s' already."
                .formatted(implementation.engine()));
      }
    }
  }

  public static Overload of(
      List<Column> parameters, List<Column> results, List<Implementation> implementations) {
    return new Overload(parameters, results, implementations, Map.of());
  }

  /** The types that tell this overload from the others. */
  public List<Type> signature() {
    return parameters.stream().map(Column::type).toList();
  }

  public Optional<Implementation> on(String engine) {
    return implementations.stream()
        .filter(each -> each.engine().equalsIgnoreCase(engine))
        .findFirst();
  }
}
