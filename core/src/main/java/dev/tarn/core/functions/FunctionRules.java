package dev.tarn.core.functions;

import dev.tarn.api.FunctionChange;
import dev.tarn.api.ObjectKind;
import dev.tarn.api.error.InvalidArgumentException;
import dev.tarn.api.function.FunctionDefinition;
import dev.tarn.api.function.FunctionInfo;
import dev.tarn.api.function.Functions;
import dev.tarn.api.function.Implementation;
import dev.tarn.api.function.Overload;
import dev.tarn.api.type.Type;
import dev.tarn.core.definitions.Columns;
import dev.tarn.core.definitions.Description;
import dev.tarn.core.members.StoredMemberRules;
import dev.tarn.core.objects.Node;
import dev.tarn.core.store.body.Body;
import dev.tarn.core.store.body.FunctionBody;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import java.util.function.Function;
import java.util.stream.Stream;

/** The operations on functions. */
public final class FunctionRules
    extends StoredMemberRules<FunctionDefinition, FunctionInfo, FunctionChange>
    implements Functions {

  public FunctionRules(Parts parts) {
    super(parts, ObjectKind.FUNCTION);
  }

  @Override
  protected Body plan(UUID id, Node schema, String name, FunctionDefinition definition) {
    return checked(definition);
  }

  @Override
  protected Body change(Node node, Description described, List<? extends FunctionChange> changes) {
    FunctionDefinition before = node.body(FunctionBody.class).definition();
    List<Overload> overloads = new ArrayList<>(before.overloads());
    changes.forEach(change -> apply(overloads, change));
    return checked(
        new FunctionDefinition(
            before.kind(),
            before.deterministic(),
            overloads,
            described.comment(),
            described.properties()));
  }

  @Override
  protected FunctionInfo describe(Node node) {
    return new FunctionInfo(
        node.id(), node.name(), node.body(FunctionBody.class).definition(), node.entry().audit());
  }

  private static void apply(List<Overload> overloads, FunctionChange change) {
    if (change instanceof FunctionChange.AddOverload add) {
      overloads.add(add.overload());
    } else if (change instanceof FunctionChange.RemoveOverload remove) {
      overloads.remove(indexOf(overloads, remove.signature()));
    } else if (change instanceof FunctionChange.AddImplementation add) {
      implement(
          overloads,
          add.signature(),
          overload ->
              Stream.concat(overload.implementations().stream(), Stream.of(add.implementation()))
                  .toList());
    } else if (change instanceof FunctionChange.RemoveImplementation remove) {
      implement(
          overloads,
          remove.signature(),
          overload -> {
            Implementation removed =
                overload
                    .on(remove.engine())
                    .orElseThrow(
                        () ->
                            new InvalidArgumentException(
                                "The function has no implementation for '%s'."
                                    .formatted(remove.engine())));
            return overload.implementations().stream()
                .filter(each -> !each.equals(removed))
                .toList();
          });
    }
  }

  private static void implement(
      List<Overload> overloads,
      List<Type> signature,
      Function<Overload, List<Implementation>> next) {
    int index = indexOf(overloads, signature);
    Overload overload = overloads.get(index);
    overloads.set(
        index, Overload.of(overload.parameters(), overload.results(), next.apply(overload)));
  }

  /** Types are compared as SQL spells them, which leaves out field ids. */
  private static int indexOf(List<Overload> overloads, List<Type> signature) {
    int index =
        overloads.stream()
            .map(overload -> overload.signature().toString())
            .toList()
            .indexOf(signature.toString());
    if (index < 0) {
      throw new InvalidArgumentException(
          "The function has no definition with the parameters " + signature + ".");
    }
    return index;
  }

  /**
   * A call may leave out the parameters at the end that have defaults, and must still fit only one
   * overload.
   */
  public static Body checked(FunctionDefinition function) {
    Set<String> calls = new HashSet<>();
    for (Overload overload : function.overloads()) {
      Columns.check(overload.parameters());
      Columns.check(overload.results());
      int given = overload.parameters().size();
      do {
        List<Type> call = overload.signature().subList(0, given);
        if (!calls.add(call.toString())) {
          throw new InvalidArgumentException(
              "A call with the arguments %s would fit two of the function's definitions."
                  .formatted(call));
        }
      } while (--given >= 0 && overload.parameters().get(given).defaultValue() != null);
    }
    return new FunctionBody(function);
  }
}
