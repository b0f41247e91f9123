package dev.tarn.api;

import static java.util.Objects.requireNonNull;

import dev.tarn.api.function.Implementation;
import dev.tarn.api.function.Overload;
import dev.tarn.api.type.Type;
import java.util.List;

/** A change to a function. A {@code signature} is the parameter types of one of its overloads. */
public sealed interface FunctionChange
    permits Change,
        FunctionChange.AddOverload,
        FunctionChange.RemoveOverload,
        FunctionChange.AddImplementation,
        FunctionChange.RemoveImplementation {
  /** Adds an overload that no call could confuse with another. */
  record AddOverload(Overload overload) implements FunctionChange {
    public AddOverload {
      requireNonNull(overload, "overload");
    }
  }

  /** Removes an overload. One must be left. */
  record RemoveOverload(List<Type> signature) implements FunctionChange {
    public RemoveOverload {
      signature = List.copyOf(signature);
    }
  }

  /** Adds an implementation for an engine that has none. */
  record AddImplementation(List<Type> signature, Implementation implementation)
      implements FunctionChange {
    public AddImplementation {
      signature = List.copyOf(signature);
      requireNonNull(implementation, "implementation");
    }
  }

  /** Removes the implementation that an engine has. */
  record RemoveImplementation(List<Type> signature, String engine) implements FunctionChange {
    public RemoveImplementation {
      signature = List.copyOf(signature);
      requireNonNull(engine, "engine");
    }
  }
}
