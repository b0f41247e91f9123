package dev.tarn.bench;

import dev.tarn.bench.Report.Baseline;
import java.io.IOException;
import java.time.Duration;

/** From the launch on an empty folder to the first list of namespaces. */
final class StartPart {
  private StartPart() {}

  static void run(Rig rig) throws IOException {
    double reference = Rig.median(() -> timeToAnswer(rig.reference(rig.newFolder())));
    double tarn = Rig.median(() -> timeToAnswer(rig.tarn(rig.newFolder())));
    Report.atMost(1, "Start to first answer", tarn, " s", new Baseline("reference", reference));
  }

  /** Ends the server. */
  static Duration timeToAnswer(Server server) {
    server.close();
    return server.start();
  }
}
