package dev.tarn.api.function;

import dev.tarn.api.FunctionChange;
import dev.tarn.api.Members;

/** Operations on functions. */
public interface Functions extends Members<FunctionDefinition, FunctionInfo, FunctionChange> {}
