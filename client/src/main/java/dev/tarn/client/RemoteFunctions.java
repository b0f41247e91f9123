package dev.tarn.client;

import dev.tarn.api.FunctionChange;
import dev.tarn.api.function.FunctionDefinition;
import dev.tarn.api.function.FunctionInfo;
import dev.tarn.api.function.Functions;

/** Functions on a server. */
final class RemoteFunctions extends RemoteMembers<FunctionDefinition, FunctionInfo, FunctionChange>
    implements Functions {
  RemoteFunctions(Transport transport) {
    super(transport, "functions", FunctionInfo.class);
  }
}
