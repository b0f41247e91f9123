package dev.tarn.acceptance.providers;

import dev.tarn.acceptance.Shell;
import java.util.List;

/** Iceberg's reference REST server, as the benchmark has it. */
final class IcebergRestService extends JavaService {

  IcebergRestService() {
    super("iceberg-rest", Shell.CHECKOUT.resolve("bench/reference/target"));
  }

  String url() {
    return "http://" + address();
  }

  @Override
  void launch() throws Exception {
    serve(
        List.of(
            "dev.tarn.bench.reference.ReferenceServer", Integer.toString(port), folder.toString()));
  }
}
